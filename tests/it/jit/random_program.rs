//! Random WGSL whose result is exactly defined.

use fastrand::Rng;

/// The words of each buffer that belong to one invocation.
pub const WORDS: u32 = 8;

/// Constants pass through `u` and `b`. That hides them from naga, which refuses overflow, but not from
/// the compiler under test. Floats stay small multiples of a quarter, so that no operation rounds.
const PRELUDE: &str = "
    struct Record { n: u32, cell: vec2<i32>, row: array<u32, 5>, flag: bool, weight: f32 }
    const TABLE = array(3u, 0u, 4294967295u, 17u, 1u);
    const MOVES = array(vec2(0i, 1i), vec2(-1i, 0i), vec2(7i, -7i));
    const SETTINGS = Record(3u, vec2(-2, 5), TABLE, true, 0.75);
    var<private> trace: u32 = 7;
    var<private> own: u32;
    var<private> kept: Record = SETTINGS;
    fn u(x: u32) -> u32 { return x; }
    fn b(x: bool) -> bool { return x; }
    fn note(x: u32) { trace = (trace ^ x) * 16777619 + (trace >> 13); }
    fn note_record(r: Record) {
        note(r.n + u32(r.flag)); note(u32(r.cell.x * 31 + r.cell.y)); note(u32(i32(r.weight * 4)));
        for (var k = 0; k < 5; k++) { note(r.row[k]); }
    }
";

/// A type, by the letter that stands for it in forms, with the forms of its expressions.
///
/// In a form, `$X` is an expression of type X, `@X` is a variable of that type, `#` is a literal,
/// and `[a;b]` is one of `a` and `b`. The first form has no subexpressions.
struct Type {
    letter: char,
    name: &'static str,
    forms: &'static [&'static str],
}

const TYPES: [Type; 8] = [
    Type {
        letter: 'U',
        name: "u32",
        forms: &[
            "[u(#);u(#);u(#);own;params.b;data{own + u(#) % 8};u(SETTINGS.n)]",
            "($U [+;-;*;/;%;&;|;^;<<;>>] $U)",
            "($U [+;-;*;/;%;&;|;^;<<;>>] u(#))",
            "[~;countOneBits;reverseBits;firstLeadingBit;firstTrailingBit;countLeadingZeros]($U)",
            "[min;max]($U, $U)",
            "select($U, $U, $B)",
            "u32([$I;$B;$F])",
            "[$R.n;$A{$X};TABLE{$X};@A{$X};@R.row{$X};kept.row{u(#)}]",
            "[extractBits($U, $U % 40, $U % 40);insertBits($U, $U, $U % 40, $U % 40)]",
            "[data{own + $U % 8};atomicLoad(&counters{own + $U % 8})]",
            "atomic[Add;Sub;And;Or;Xor;Min;Max;Exchange](&counters{own + $U % 8}, $U)",
        ],
    },
    Type {
        letter: 'I',
        name: "i32",
        forms: &[
            "[i32(u(#));-i32(u(#));i32(data{own})]",
            "($I [+;-;*;/;%;&;|;^] $I)",
            "($I [<<;>>] $U)",
            "[-;abs;sign;firstLeadingBit]($I)",
            "[min($I, $I);max($I, $I);clamp($I, $I, $I);select($I, $I, $B);dot($V, $V)]",
            "[i32($U);i32($F);i32($F * 1e9);$V.x;$V.y;$V{$X};@V{$X}]",
            "atomic[Add;Min;Max](&balances{own + $U % 8}, $I)",
        ],
    },
    Type {
        letter: 'B',
        name: "bool",
        forms: &[
            "[b(true);b(false);(data{own + u(#) % 8} % 2 == 0);(own % 3 == 0)]",
            "($U [<;<=;>;>=;==;!=] $U)",
            "($I [<;<=;>;>=;==;!=] $I)",
            "($B [&&;||] $B)",
            "($B [&&;||;&;|;==;!=] $B)",
            "[!$B;bool($U);$R.flag;select($B, $B, $B);($F [<;>=;==;!=] $F)]",
            "[(@I >= 0 && $B && @I < i32(u(#)));(@I < 0 || @I >= i32(u(#)))]",
            "[any;all]($V [<;==;!=] $V)",
        ],
    },
    Type {
        letter: 'F',
        name: "f32",
        forms: &[
            "(f32([u(#);own] % 50) * 0.25)",
            "[(f32($I % 99) * 0.25);f32($B);$R.weight]",
            "clamp($F [+;-] $F, -99, 99)",
            "[-;abs;floor;ceil;trunc;round;sign]($F)",
            "[min($F, $F);max($F, $F);select($F, $F, $B)]",
        ],
    },
    Type {
        letter: 'V',
        name: "vec2<i32>",
        forms: &[
            "[vec2(i32(u(#)), i32(own));MOVES{u(#)};kept.cell]",
            "[vec2($I, $I);vec2($I);$V.yx;abs($V);$R.cell]",
            "($V [+;-;*;/;%] [$V;$I])",
            "select($V, $V, [$B;($V >= $V)])",
            "[MOVES{$X};$N{$X}{$X};@N{$X}{$X}]",
        ],
    },
    Type {
        letter: 'A',
        name: "array<u32, 5>",
        forms: &["[kept.row;array(u(#), u(#), 0, 1, u(#))]", "array($U, $U, u(#), own, $U)", "$R.row"],
    },
    Type {
        letter: 'N',
        name: "array<array<vec2<i32>, 3>, 2>",
        forms: &["array(MOVES, array(kept.cell, vec2(1), vec2(2)))", "array(array($V, $V, vec2(4)), MOVES)"],
    },
    Type { letter: 'R', name: "Record", forms: &["kept", "Record($U, $V, $A, $B, $F)"] },
];

/// Square brackets are taken, so forms write an index as `{..}`. `$X` is an index, often out of range.
const STATEMENTS: [&str; 8] = [
    "note($U)",
    "[@U = $U;@I = $I;@B = $B;@F = $F;@V = $V]",
    "[@U += $U;@I -= $I;@V.y = $I;@R.n = $U;@R.flag = $B]",
    "[@A = $A;@R = $R;@N = $N;kept = $R;kept.cell = $V]",
    "[@A{$X} = $U;@R.row{$X} ^= $U;@V{$X} = $I;@N{$X}{$X} = $V;kept.row{u(#)} = $U]",
    "data{own + $U % 8} = $U",
    "[atomicStore(&counters{own + $U % 8}, $U);atomicXor(&counters{own}, $U)]",
    "note(u32([$I;$B]))",
];

const LITERALS: [u32; 14] = [0, 0, 1, 1, 2, 3, 4, 5, 8, 31, 32, 1000, 1 << 31, u32::MAX];

/// Keeps the rounds of all loops together far below lavapipe's limit, and its compile time short.
const MAX_ROUNDS: u32 = 600;
const MAX_CALLS: u32 = 2;

struct Name {
    text: String,
    letter: char,
    mutable: bool,
}

struct Function {
    result: char,
    /// A bound on the loop rounds in one call.
    rounds: u32,
}

#[derive(Clone, Copy)]
struct Nesting {
    depth: u32,
    /// How often the enclosing loops may repeat a statement.
    repeats: u32,
    in_loop: bool,
}

struct Generator {
    rng: Rng,
    names: Vec<Name>,
    functions: Vec<Function>,
    current: Function,
    calls: u32,
}

/// The items and the entry point's body of a program.
pub fn generate(seed: u64) -> (String, String) {
    let current = Function { result: 'U', rounds: 0 };
    let mut generator =
        Generator { rng: Rng::with_seed(seed), names: vec![], functions: vec![], current, calls: 0 };
    let mut items = PRELUDE.to_owned();
    for result in [generator.letter(), generator.letter(), 'R'] {
        items += &generator.function(result);
    }
    // It uses every buffer, because wgpu's automatic layout leaves out any that is unused.
    let body = format!(
        "own = id * {WORDS}; var r = SETTINGS;
        note_record(f2(data[own], i32(data[own + 1]), &r)); note_record(r); note_record(kept);
        data[own] ^= trace; atomicAdd(&counters[own], params.a); atomicSub(&balances[own], 1);"
    );
    (items, body)
}

fn type_for(letter: char) -> &'static Type {
    TYPES.iter().find(|ty| ty.letter == letter).unwrap()
}

/// Splits the text after a `[` into its choices and what follows the matching `]`.
fn split_choices(text: &str) -> (Vec<&str>, &str) {
    let (mut choices, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in text.char_indices() {
        match character {
            ';' | ']' if depth == 0 => {
                choices.push(&text[start..at]);
                start = at + 1;
                if character == ']' {
                    break;
                }
            }
            '[' => depth += 1,
            ']' => depth -= 1,
            _ => {}
        }
    }
    (choices, &text[start..])
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn letter(&mut self) -> char {
        TYPES[self.rng.usize(..TYPES.len())].letter
    }

    fn name(&mut self, letter: char, mutable: bool) -> String {
        let fitting = self.names.iter().filter(|name| name.letter == letter && (name.mutable || !mutable));
        self.rng.choice(fitting.collect::<Vec<_>>()).unwrap().text.clone()
    }

    fn declare(&mut self, letter: char, mutable: bool) -> String {
        let text = format!("v{}", self.names.len());
        self.names.push(Name { text: text.clone(), letter, mutable });
        text
    }

    fn expand(&mut self, form: &str, depth: u32) -> String {
        let (mut text, mut rest) = (String::new(), form.chars());
        while let Some(character) = rest.next() {
            text += &match character {
                '$' => self.expression(rest.next().unwrap(), depth),
                '@' => self.name(rest.next().unwrap(), true),
                '#' => format!("{}u", self.pick(&LITERALS)),
                '{' => "[".into(),
                '}' => "]".into(),
                '[' => {
                    let (choices, after) = split_choices(rest.as_str());
                    rest = after.chars();
                    let choice = self.pick(&choices);
                    self.expand(choice, depth)
                }
                other => other.into(),
            };
        }
        text
    }

    fn expression(&mut self, letter: char, depth: u32) -> String {
        if letter == 'X' {
            return self.expand("[u(#);u(#);$U % 6;$I % 4]", depth);
        }
        let forms = type_for(letter).forms;
        if depth > 0 && self.rng.u8(..4) > 0 {
            let form = self.pick(&forms[1..]);
            format!("({})", self.expand(form, depth - 1))
        } else if self.rng.u8(..3) > 0 {
            self.name(letter, false)
        } else {
            format!("({})", self.expand(forms[0], 0))
        }
    }

    fn function(&mut self, result: char) -> String {
        (self.current, self.calls) = (Function { result, rounds: 0 }, 0);
        self.names = [("x", 'U', false), ("y", 'I', false), ("(*p)", 'R', true)]
            .map(|(text, letter, mutable)| Name { text: text.into(), letter, mutable })
            .into();
        let header = format!("fn f{}(x: u32, y: i32, p: ptr<function, Record>)", self.functions.len());
        let mut text = format!("{header} -> {} {{\n", type_for(result).name);
        for ty in &TYPES {
            let value = self.expand(ty.forms[0], 0);
            text += &format!("var {}: {} = {value};\n", self.declare(ty.letter, true), ty.name);
        }
        for _ in 0..3 {
            text += &self.block(Nesting { depth: 3, repeats: 1, in_loop: false });
        }
        text += &self.expand("note(@U + u32(@I + @V.y + @N{1}{0}.x) + u32(@B) + @A{2});\n", 0);
        text += &format!("return {};\n}}\n", self.expression(result, 2));
        self.functions.push(Function { ..self.current });
        text
    }

    fn block(&mut self, nesting: Nesting) -> String {
        let scope = self.names.len();
        let statements: String = (0..self.rng.u8(1..4)).map(|_| self.statement(nesting) + "\n").collect();
        self.names.truncate(scope);
        format!("{{\n{statements}}}\n")
    }

    fn statement(&mut self, nesting: Nesting) -> String {
        let inner = Nesting { depth: nesting.depth.saturating_sub(1), ..nesting };
        match self.rng.u8(if nesting.depth == 0 { 5..16 } else { 0..16 }) {
            0 => format!("if {} {}", self.expression('B', 2), self.block(inner)),
            1 => format!("if {} {} else {}", self.expression('B', 2), self.block(inner), self.block(inner)),
            2 => {
                let selector = self.expression('U', 1);
                let [a, b, c] = [(); 3].map(|()| self.block(inner));
                format!("switch {selector} % 5 {{ case 0, 3: {a} default: {b} case 1: {c} }}")
            }
            3 | 4 => self.repeat(inner),
            5 | 6 if nesting.in_loop => {
                format!("if {} {{ {}; }}", self.expression('B', 2), self.pick(&["break", "continue"]))
            }
            7 => {
                let (condition, value) = (self.expression('B', 2), self.expression(self.current.result, 1));
                format!("if {condition} && {} {{ return {value}; }}", self.expression('B', 1))
            }
            8 => {
                let (letter, mutable) = (self.letter(), self.rng.bool());
                let value = self.expression(letter, 2);
                format!(
                    "{} {} = {value};",
                    if mutable { "var" } else { "let" },
                    self.declare(letter, mutable)
                )
            }
            9 | 10 if !self.functions.is_empty() && self.calls < MAX_CALLS => self.call(nesting),
            _ => {
                let form = self.pick(&STATEMENTS);
                self.expand(form, 2) + ";"
            }
        }
    }

    /// Reserves loop rounds, if that many are left.
    fn afford(&mut self, rounds: u32) -> bool {
        let fits = self.current.rounds + rounds <= MAX_ROUNDS;
        self.current.rounds += if fits { rounds } else { 0 };
        fits
    }

    fn call(&mut self, nesting: Nesting) -> String {
        let index = self.rng.usize(..self.functions.len());
        let Function { result, rounds } = self.functions[index];
        if !self.afford(rounds * nesting.repeats) {
            return String::new();
        }
        self.calls += 1;
        let call = self.expand(&format!("f{index}([$U;u(#)], $I, &@R)"), 1);
        format!("{} = {call};", self.name(result, true))
    }

    fn repeat(&mut self, nesting: Nesting) -> String {
        let most = self.pick(&[1, 2, 3, 4, 6, 35]);
        let repeats = nesting.repeats * (most + 1);
        if !self.afford(repeats) {
            return String::new();
        }
        let bound = self.expand(&format!("[{most}u;u({most});min($U, {most})]"), 1);
        let counter = self.declare('U', false);
        let body = self.block(Nesting { repeats, in_loop: true, ..nesting });
        self.names.pop();
        if self.rng.bool() {
            return format!("for (var {counter} = 0u; {counter} < {bound}; {counter}++) {body}");
        }
        let continuing = format!("continuing {{ {counter}++; break if {counter} >= {bound}; }}");
        format!("{{ var {counter} = 0u; loop {{ {body} {continuing} }} }}")
    }
}
