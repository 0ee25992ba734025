//! Refuses, by name, the parts of WGSL that the CPU back end does not run.

use naga::common::wgsl::TryToWgsl;
use naga::{
    AddressSpace, Arena, ArraySize, Barrier, Binding, Block, BuiltIn, Expression, Function, GlobalVariable,
    MathFunction, Module, Scalar, ScalarKind, ShaderStage, Span, Statement, TypeInner,
};

use super::Unsupported;

const MAX_TYPE_DEPTH: u32 = 64;

type Refusal = Option<&'static str>;

/// Finds the first unsupported feature in `module`, whether or not an entry point reaches it.
/// Limits of size depend on inlining, so only [`compile`](super::compile) finds those.
pub fn check(module: &Module) -> Result<(), Unsupported> {
    let types = type_refusals(module);
    for (handle, global) in module.global_variables.iter() {
        refuse(
            types[global.ty.index()].or(global_refusal(global)),
            module.global_variables.get_span(handle),
        )?;
    }
    for (handle, _) in module.overrides.iter() {
        refuse(Some("overrides"), module.overrides.get_span(handle))?;
    }
    for (handle, constant) in module.constants.iter() {
        refuse(types[constant.ty.index()], module.constants.get_span(handle))?;
    }
    for (handle, function) in module.functions.iter() {
        check_function(function, &types, module.functions.get_span(handle))?;
    }
    for entry in &module.entry_points {
        let function = &entry.function;
        let span = Span::total_span(function.body.span_iter().map(|(_, span)| *span));
        refuse((entry.stage != ShaderStage::Compute).then_some("stages other than @compute"), span)?;
        check_function(function, &types, span)?;
        check_inputs(function)?;
    }
    check_expressions(&module.global_expressions, &types)
}

fn refuse(refusal: Refusal, span: Span) -> Result<(), Unsupported> {
    refusal.map_or(Ok(()), |what| Err(Unsupported::new(what, span)))
}

fn scalar_refusal(scalar: Scalar) -> Refusal {
    match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) | (_, 4) => None,
        (ScalarKind::Float, 2) => Some("f16"),
        (_, 2) => Some("16-bit integers"),
        _ => Some("64-bit types"),
    }
}

/// What is wrong with each type. A type comes after its parts in the arena.
fn type_refusals(module: &Module) -> Vec<Refusal> {
    let mut found: Vec<(Refusal, u32)> = Vec::new();
    for (_, ty) in module.types.iter() {
        let (refusal, depth) = match ty.inner {
            TypeInner::Scalar(scalar)
            | TypeInner::Atomic(scalar)
            | TypeInner::Vector { scalar, .. }
            | TypeInner::ValuePointer { scalar, .. } => (scalar_refusal(scalar), 0),
            TypeInner::Array { size: ArraySize::Pending(_), .. } => (Some("overrides"), 0),
            TypeInner::Pointer { base, .. } | TypeInner::Array { base, .. } => found[base.index()],
            TypeInner::Struct { ref members, .. } => members
                .iter()
                .map(|member| found[member.ty.index()])
                .fold((None, 0), |all, one| (all.0.or(one.0), all.1.max(one.1))),
            TypeInner::Matrix { .. } | TypeInner::CooperativeMatrix { .. } => (Some("matrices"), 0),
            TypeInner::Image { .. } | TypeInner::Sampler { .. } => (Some("textures"), 0),
            TypeInner::BindingArray { .. } => (Some("binding arrays"), 0),
            TypeInner::AccelerationStructure { .. } | TypeInner::RayQuery { .. } => (Some("ray tracing"), 0),
        };
        let too_deep = (depth > MAX_TYPE_DEPTH).then_some("types nested more than 64 deep");
        found.push((refusal.or(too_deep), depth + 1));
    }
    found.into_iter().map(|(refusal, _)| refusal).collect()
}

fn global_refusal(global: &GlobalVariable) -> Refusal {
    match global.space {
        AddressSpace::Private => None,
        AddressSpace::Uniform | AddressSpace::Storage { .. } => {
            global.binding.is_none_or(|binding| binding.group != 0).then_some("bind groups other than 0")
        }
        AddressSpace::WorkGroup => Some("workgroup memory"),
        AddressSpace::Immediate => Some("immediates"),
        _ => Some("payload variables"),
    }
}

fn check_inputs(function: &Function) -> Result<(), Unsupported> {
    for (handle, expression) in function.expressions.iter() {
        let Expression::FunctionArgument(index) = *expression else { continue };
        let name = match function.arguments[index as usize].binding {
            Some(Binding::BuiltIn(BuiltIn::GlobalInvocationId)) => continue,
            Some(Binding::BuiltIn(other)) => other.try_to_wgsl(),
            _ => None,
        };
        let what = name.unwrap_or("inputs other than global_invocation_id");
        return refuse(Some(what), function.expressions.get_span(handle));
    }
    Ok(())
}

fn check_function(function: &Function, types: &[Refusal], span: Span) -> Result<(), Unsupported> {
    for (handle, local) in function.local_variables.iter() {
        refuse(types[local.ty.index()], function.local_variables.get_span(handle))?;
    }
    let arguments = function.arguments.iter().map(|argument| argument.ty);
    for ty in arguments.chain(function.result.as_ref().map(|result| result.ty)) {
        refuse(types[ty.index()], span)?;
    }
    check_statements(&function.body)?;
    check_expressions(&function.expressions, types)
}

fn check_expressions(expressions: &Arena<Expression>, types: &[Refusal]) -> Result<(), Unsupported> {
    use MathFunction::{Frexp, Pack2x16float, QuantizeToF16, Unpack2x16float};
    for (handle, expression) in expressions.iter() {
        let refusal = match *expression {
            Expression::Literal(literal) => scalar_refusal(literal.scalar()),
            Expression::ZeroValue(ty) | Expression::Compose { ty, .. } => types[ty.index()],
            Expression::As { kind, convert: Some(width), .. } => scalar_refusal(Scalar { kind, width }),
            Expression::Math {
                fun: fun @ (Frexp | Pack2x16float | Unpack2x16float | QuantizeToF16), ..
            } => fun.try_to_wgsl(),
            Expression::Derivative { .. } => Some("derivatives"),
            _ => None,
        };
        refuse(refusal, expressions.get_span(handle))?;
    }
    Ok(())
}

fn check_statements(body: &Block) -> Result<(), Unsupported> {
    let mut pending = vec![body];
    while let Some(block) = pending.pop() {
        for (statement, &span) in block.span_iter() {
            match statement {
                Statement::Block(inner) => pending.push(inner),
                Statement::If { accept, reject, .. } => pending.extend([reject, accept]),
                Statement::Loop { body, continuing, .. } => pending.extend([continuing, body]),
                Statement::Switch { cases, .. } => {
                    let falls = cases.iter().any(|case| case.fall_through && !case.body.is_empty());
                    refuse(falls.then_some("fall-through"), span)?;
                    pending.extend(cases.iter().map(|case| &case.body));
                }
                other => refuse(statement_refusal(other), span)?,
            }
        }
    }
    Ok(())
}

fn statement_refusal(statement: &Statement) -> Refusal {
    Some(match statement {
        Statement::ControlBarrier(barrier) | Statement::MemoryBarrier(barrier) => match *barrier {
            Barrier::STORAGE => "storageBarrier",
            Barrier::TEXTURE => "textureBarrier",
            Barrier::SUB_GROUP => "subgroups",
            _ => "workgroupBarrier",
        },
        Statement::SubgroupBallot { .. }
        | Statement::SubgroupGather { .. }
        | Statement::SubgroupCollectiveOperation { .. } => "subgroups",
        Statement::Kill => "discard",
        // Any other unsupported statement needs a type or a variable that has been refused.
        _ => return None,
    })
}
