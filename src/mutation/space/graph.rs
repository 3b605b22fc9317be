//! Reading an argument as a graph: a map or a list, with a row of neighbours for each node.
//!
//! A row may be a map of neighbours to weights, or have tuples that each start with a neighbour.

use super::value_space::{ListShape, ValueShape, ValueSpace};
use crate::random::Random;
use crate::value::Value;

impl ValueSpace {
    /// The shape of each row, if values of this space could be graphs.
    pub fn rows(&self) -> Option<&ListShape> {
        let outer = self.list()?;
        match (&outer.item.shape, outer.is_a_map()) {
            (ValueShape::Tuple(_, pair), true) => pair[1].list(),
            _ => outer.item.list(),
        }
    }
}

/// Each node with its row. The nodes of a list are its indexes.
fn entries(graph: &Value) -> Vec<(Value, Value)> {
    match graph.unwrapped().clone().into_entries() {
        Ok(entries) => entries,
        Err(list) => (0..).map(Value::Int).zip(list.items().iter().cloned()).collect(),
    }
}

pub fn nodes(graph: &Value) -> Vec<Value> {
    entries(graph).into_iter().map(|(node, _)| node).collect()
}

/// The neighbours in all the rows.
pub fn neighbours(graph: &Value) -> Vec<Value> {
    let mut all = Vec::new();
    for (_, row) in entries(graph) {
        all.extend(
            row.lowered_items().iter().map(|edge| edge.items().first().unwrap_or(edge).clone()),
        );
    }
    all
}

/// The graph with one of its nodes in place of each neighbour that is no node, where the space has it.
pub fn closed(graph: &Value, space: &ValueSpace, random: &mut Random) -> Value {
    let (Some(outer), Some(rows)) = (space.list(), space.rows()) else { return graph.clone() };
    let of_neighbours = match &rows.item.shape {
        ValueShape::Tuple(_, parts) => &parts[0],
        _ => &rows.item,
    };
    let nodes = nodes(graph);
    let mut items = Vec::new();
    for (node, row) in entries(graph) {
        let mut edges = row.lowered_items().into_owned();
        for edge in &mut edges {
            let neighbour = match edge {
                Value::List(parts) | Value::Tuple(parts) if !parts.is_empty() => &mut parts[0],
                whole => whole,
            };
            let other = random.pick(&nodes);
            if !nodes.contains(neighbour) && of_neighbours.has_scalar(other) {
                *neighbour = other.clone();
            }
        }
        let row = rows.gather(edges);
        items.push(if outer.is_a_map() { Value::List(vec![node, row]) } else { row });
    }
    space.wrap(outer.gather(items))
}

/// That every neighbour is a node, as an item of `requires`.
pub fn closure_in_python(name: &str, space: &ValueSpace) -> String {
    let has_tuples = space
        .rows()
        .is_some_and(|it| !it.is_a_map() && matches!(it.item.shape, ValueShape::Tuple(..)));
    let node = if has_tuples { "node[0]" } else { "node" };
    if space.list().is_some_and(ListShape::is_a_map) {
        format!("all({node} in {name} for row in {name}.values() for node in row)")
    } else {
        format!("all(0 <= {node} < len({name}) for row in {name} for node in row)")
    }
}
