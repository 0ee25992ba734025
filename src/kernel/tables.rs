//! The storage buffers, and the WGSL through which the engine reaches them.

/// A kind of buffer. `shaders/engine/layout.wgsl` says what is in each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Table {
    Terrain,
    Headers,
    Planes,
    Cells,
    Agents,
    Minds,
    Scratch,
    Tables,
}

impl Table {
    /// In the order of their bindings, which follow the dispatch parameters.
    pub const ALL: [Self; 8] = [
        Self::Terrain,
        Self::Headers,
        Self::Planes,
        Self::Cells,
        Self::Agents,
        Self::Minds,
        Self::Scratch,
        Self::Tables,
    ];
    const FOR_WORLD: usize = 5;

    /// The buffer of this kind that a population's module sees. The world's module sees the first's.
    pub fn of(self, population: Option<usize>) -> Buffer {
        let offset = if (self as usize) < Self::FOR_WORLD { 0 } else { population.unwrap_or(0) };
        Buffer(self as usize + offset * (Self::ALL.len() - Self::FOR_WORLD))
    }

    fn is_atomic(self) -> bool {
        matches!(self, Self::Headers | Self::Planes | Self::Cells)
    }
}

/// One buffer: the world's come first, then each population's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Buffer(pub usize);

impl Buffer {
    pub fn all(populations: usize) -> impl Iterator<Item = Self> {
        (0..=Table::Tables.of(Some(populations - 1)).0).map(Self)
    }

    /// Its kind, and its population if it belongs to one.
    pub fn table(self) -> (Table, Option<usize>) {
        let owned = Table::ALL.len() - Table::FOR_WORLD;
        match self.0.checked_sub(Table::FOR_WORLD) {
            None => (Table::ALL[self.0], None),
            Some(rest) => (Table::ALL[Table::FOR_WORLD + rest % owned], Some(rest / owned)),
        }
    }
}

impl From<Table> for Buffer {
    fn from(table: Table) -> Self {
        table.of(None)
    }
}

/// How buffers too large for one binding are split over several.
#[derive(Debug, Clone, Default)]
pub struct Banks {
    /// A bank holds 2 to this power of words.
    pub shift: u32,
    /// For each buffer. Empty if none is split.
    pub counts: Vec<usize>,
}

impl Banks {
    pub fn count(&self, buffer: Buffer) -> usize {
        self.counts.get(buffer.0).copied().unwrap_or(1)
    }
}

/// Declares the bindings, and functions such as `planes_load(word)` that hide the banks.
pub(super) fn accessors(banks: &Banks, population: Option<usize>) -> String {
    let mut text = String::new();
    let mut binding = 0;
    for table in Table::ALL {
        let name = format!("{table:?}").to_lowercase();
        let count = banks.count(table.of(population));
        let element = if table.is_atomic() { "atomic<u32>" } else { "u32" };
        for bank in 0..count {
            binding += 1;
            text += &format!(
                "@group(0) @binding({binding}) var<storage, read_write> {name}_{bank}: array<{element}>;\n"
            );
        }
        let mut accessor = |verb: &str, signature: &str, statement: &str| {
            let on = |bank, index: &str| statement.replace("WORD", &format!("{name}_{bank}[{index}]"));
            let mut body = on(0, "word");
            if count > 1 {
                let index = format!("word & {}u", (1u32 << banks.shift) - 1);
                let cases: String =
                    (1..count).map(|bank| format!("case {bank}u {{ {} }}", on(bank, &index))).collect();
                body =
                    format!("switch word >> {}u {{ {cases} default {{ {} }} }}", banks.shift, on(0, &index));
            }
            text += &format!("fn {name}_{verb}(word: u32{signature} {{ {body} }}\n");
        };
        if table.is_atomic() {
            accessor("load", ") -> u32", "return atomicLoad(&WORD);");
            accessor("store", ", value: u32)", "atomicStore(&WORD, value);");
            accessor("exchange", ", value: u32) -> u32", "return atomicExchange(&WORD, value);");
            for verb in ["Add", "And", "Or", "Max"] {
                accessor(&verb.to_lowercase(), ", value: u32)", &format!("atomic{verb}(&WORD, value);"));
            }
        } else {
            accessor("load", ") -> u32", "return WORD;");
            accessor("store", ", value: u32)", "WORD = value;");
        }
    }
    text
}
