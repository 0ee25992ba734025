//! Joins the engine, a world and a program into one validated module.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Literal, Module, ScalarKind, Span};

use super::listing::{Listing, Zone, declared_names};
use super::{Target, access, declarations, preamble, tables};
use crate::scenario::{Population, Scenario, Source, builtin};
use crate::{Error, Result};

const ALWAYS: [(&str, Zone); 17] = [
    ("engine/types", Zone::Common),
    ("engine/random", Zone::Common),
    ("engine/motion", Zone::Common),
    ("engine/layout", Zone::Engine),
    ("engine/context", Zone::Engine),
    ("engine/storage", Zone::Engine),
    ("engine/claims", Zone::Engine),
    ("engine/timers", Zone::Engine),
    ("engine/perceive", Zone::Engine),
    ("engine/world_api", Zone::ForWorlds),
    ("engine/senses", Zone::ForAgents),
    ("engine/mind", Zone::ForAgents),
    ("agents/shared/outcomes", Zone::Knowledge),
    ("agents/shared/window", Zone::Knowledge),
    ("agents/shared/belief", Zone::Knowledge),
    ("agents/shared/inference", Zone::Knowledge),
    ("agents/shared/knowledge", Zone::Knowledge),
];

/// What a program may ask for with a `// use:` line.
const LIBRARIES: [&str; 4] = ["search", "opportunities", "plan", "policy"];

/// One validated shader module.
#[derive(Debug)]
pub struct Kernel {
    pub module: Module,
    pub info: ModuleInfo,
    pub(super) listing: Listing,
}

impl Kernel {
    /// The value of a `u32` or `bool` constant, if the module has it.
    pub fn find_constant(&self, name: &str) -> Option<u32> {
        let (_, constant) = self.module.constants.iter().find(|(_, c)| c.name.as_deref() == Some(name))?;
        let mut expression = &self.module.global_expressions[constant.init];
        while let Expression::Constant(other) = expression {
            expression = &self.module.global_expressions[self.module.constants[*other].init];
        }
        match expression {
            Expression::Literal(Literal::U32(value)) => Some(*value),
            Expression::Literal(Literal::Bool(value)) => Some(u32::from(*value)),
            _ => None,
        }
    }

    /// The value of one of the engine's constants.
    pub fn constant(&self, name: &str) -> u32 {
        self.find_constant(name).unwrap_or_else(|| panic!("the engine declares {name} as a u32"))
    }

    /// An error that names the file and line of `span`.
    pub fn error_at(&self, span: Span, message: impl ToString) -> Error {
        self.listing.error([span], message)
    }

    pub(super) fn uses_floats(&self) -> bool {
        self.module.functions.iter().any(|(handle, function)| {
            function.expressions.iter().any(|(expression, _)| {
                let inner = self.info[handle][expression].ty.inner_with(&self.module.types);
                inner.scalar_kind() == Some(ScalarKind::Float)
            })
        })
    }
}

/// Builds the module of a population, or with `None` that of the world.
pub(super) fn assemble(
    scenario: &Scenario,
    population: Option<usize>,
    target: &Target,
    can_stall: bool,
) -> Result<Kernel> {
    let world = &scenario.world;
    let mut listing = Listing::default();
    let manifest = |text| Source { path: format!("{} (as WGSL)", world.manifest_source.path), text };
    listing.push(Zone::Common, &manifest(preamble::constants(scenario, population, target, can_stall)));
    listing.push(Zone::Engine, &manifest(preamble::recorders(&world.manifest)));
    listing.push(Zone::Engine, &manifest(tables::accessors(&target.banks, population)));
    for (path, zone) in ALWAYS {
        listing.push(zone, &embedded(path));
    }
    let passes = if population.is_some() { "engine/population_passes" } else { "engine/world_passes" };
    listing.push(Zone::Engine, &embedded(passes));

    let program = population.map(|index| &scenario.populations[index].program);
    let mut libraries = program.map_or(Ok(Vec::new()), libraries)?;
    if target.inspects && program.is_some() {
        listing.push(Zone::Engine, &embedded("engine/inspect"));
        libraries.push(embedded("agents/shared/explain"));
    }
    let (world_defaults, program_defaults) =
        (embedded("engine/world_defaults"), embedded("engine/program_defaults"));
    listing.push(Zone::Common, &unless_declared(&world_defaults, [&world.rules, &world.model]));
    listing.push(Zone::Common, &unless_declared(&program_defaults, libraries.iter().chain(program)));
    libraries.iter().for_each(|library| listing.push(Zone::Knowledge, library));
    listing.push(Zone::Knowledge, &world.model);
    listing.push(Zone::World, &world.rules);
    require(&world.rules, &["act"])?;
    if let Some(program) = program {
        require(program, &["decide"])?;
        listing.push(Zone::Program, program);
    }

    let kernel = validate(listing)?;
    let mut hooks = vec!["act", "decide", "explain"];
    hooks.extend([&world_defaults, &program_defaults].iter().flat_map(|file| declared_names(&file.text)));
    access::check(&kernel.module, &kernel.listing, &hooks)?;
    declarations::check(&kernel, &hooks)?;
    if let Some(index) = population.filter(|_| !target.inspects) {
        declarations::check_population(&kernel, scenario, &scenario.populations[index])?;
    }
    Ok(kernel)
}

fn embedded(path: &str) -> Source {
    builtin::shader(&format!("{path}.wgsl")).expect("the engine's shaders are embedded")
}

fn wanted_libraries(program: &Source) -> impl Iterator<Item = (usize, &str)> {
    let lists = program.text.lines().zip(1..).filter_map(|(line, number)| {
        Some((number, line.trim().strip_prefix("//")?.trim().strip_prefix("use:")?))
    });
    lists.flat_map(|(number, list)| {
        list.split([' ', ',']).filter(|name| !name.is_empty()).map(move |name| (number, name))
    })
}

fn libraries(program: &Source) -> Result<Vec<Source>> {
    let load = |(line, name)| match LIBRARIES.contains(&name) {
        true => Ok(embedded(&format!("agents/shared/{name}"))),
        false => Err(Error::input(
            format!("{}:{line}", program.path),
            format!("there is no library `{name}`; use {}", LIBRARIES.join(", ")),
        )),
    };
    wanted_libraries(program).map(load).collect()
}

/// False only if the program cannot call `spend_thought`, which spares it the engine's bookkeeping.
pub(super) fn spends_thought(population: &Population) -> bool {
    wanted_libraries(&population.program).next().is_some()
        || population.program.text.contains("spend_thought")
}

pub(super) fn borrows_scratch(population: &Population) -> bool {
    wanted_libraries(&population.program).any(|(_, name)| name == "search")
        || declared_names(&population.program.text).contains(&"SCRATCH_WORDS")
}

/// The paragraphs of `defaults` whose names none of `sources` declares.
fn unless_declared<'a>(defaults: &Source, sources: impl IntoIterator<Item = &'a Source>) -> Source {
    let declared: Vec<_> = sources.into_iter().flat_map(|source| declared_names(&source.text)).collect();
    let is_needed = |paragraph: &&str| declared_names(paragraph).iter().all(|name| !declared.contains(name));
    let text = defaults.text.replace('\r', "");
    let kept: Vec<_> = text.split("\n\n").filter(is_needed).collect();
    Source { path: defaults.path.clone(), text: kept.join("\n\n") }
}

fn require(source: &Source, functions: &[&str]) -> Result<()> {
    let declared = declared_names(&source.text);
    match functions.iter().find(|name| !declared.contains(name)) {
        Some(name) => Err(Error::input(&source.path, format!("the function `{name}` is missing; add it"))),
        None => Ok(()),
    }
}

fn validate(listing: Listing) -> Result<Kernel> {
    let module = naga::front::wgsl::parse_str(&listing.text).map_err(|error| {
        let spans: Vec<_> = error.labels().map(|(span, _)| span).collect();
        listing.error(spans.into_iter().rev(), error.message())
    })?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
    let info = validator.validate(&module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |e| e.source());
        let mut message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
        // naga names expressions by number, so the code itself has to say what is meant.
        let quotes = error.spans().filter_map(|(span, _)| listing.text.get(span.to_range()?));
        if let Some(quote) = quotes.filter(|quote| !quote.contains('\n')).min_by_key(|quote| quote.len()) {
            message += &format!(", at `{quote}`");
        }
        listing.error(error.spans().map(|(span, _)| *span), message)
    })?;
    Ok(Kernel { module, info, listing })
}
