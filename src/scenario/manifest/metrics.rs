//! Reads a world's metrics.

use super::vocabulary::{at_least_one, identifier};
use super::{Metric, MetricKind};
use crate::Result;
use crate::scenario::document::Node;
use crate::scenario::limits;

pub fn read(root: &Node) -> Result<Vec<Metric>> {
    let tables = at_least_one(root, "metrics", limits::METRICS)?;
    let metric = |table: &Node| {
        table.allow(&["help", "weight", "shared", "yes_or_no", "ratio", "gini"])?;
        Ok(Metric {
            name: identifier(table)?,
            help: table.text_at("help")?,
            kind: read_kind(table, tables)?,
            yes_or_no: table.flag_at("yes_or_no")?,
            weight: table.get("weight").map_or(Ok(0.0), Node::weight)?,
        })
    };
    tables.iter().map(metric).collect()
}

fn read_kind(table: &Node, all: &[Node]) -> Result<MetricKind> {
    let names: Vec<_> = all.iter().map(|metric| &metric.key).collect();
    let total = |node: &Node| {
        let index = node.one_of("metric", &names)?;
        if all[index].get("ratio").or(all[index].get("gini")).is_some() {
            return Err(
                node.error(format!("`{}` is itself derived; name an own or shared total", names[index]))
            );
        }
        Ok(index)
    };
    match (table.flag_at("shared")?, table.get("ratio"), table.get("gini")) {
        (false, None, None) => Ok(MetricKind::Own),
        (true, None, None) => Ok(MetricKind::Shared),
        (false, Some(ratio), None) => {
            let [of, to] = ratio.pair(r#"["gained", "offered"]"#)?;
            Ok(MetricKind::Ratio { of: total(of)?, to: total(to)? })
        }
        (false, None, Some(of)) => Ok(MetricKind::Gini { of: total(of)? }),
        _ => Err(table.error("a metric takes only one of `shared`, `ratio` and `gini`; remove the others")),
    }
}
