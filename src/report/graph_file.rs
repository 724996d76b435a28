//! The state graph, streamed in formats that other tools load as they are.
//!
//! Ids count from 0 at the start. They are small because readers round numbers above 2^53.

use std::io::{self, Write};

use super::csv::{inert, io_error};
use crate::analysis::{Graph, NodeId};
use crate::text::printable;

/// A way to write a [`Graph`] for other tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// GraphML, for NetworkX, Gephi and others.
    GraphMl,
    /// DOT, for Graphviz.
    Dot,
    /// The nodes as CSV.
    NodeTable,
    /// The edges as CSV.
    EdgeTable,
}

/// Writes a graph, with each node's board and its distances from the start and to the goal.
///
/// # Errors
///
/// If the writer fails.
pub fn graph_file(out: &mut dyn Write, graph: &Graph, format: GraphFormat) -> io::Result<()> {
    let file = GraphFile(graph);
    match format {
        GraphFormat::GraphMl => file.graphml(out),
        GraphFormat::Dot => file.dot(out),
        GraphFormat::NodeTable => file.node_table(out),
        GraphFormat::EdgeTable => file.edge_table(out),
    }
}

struct GraphFile<'a>(&'a Graph);

struct Node {
    id: NodeId,
    board: String,
    from_start: usize,
    to_goal: Option<u32>,
    goal: bool,
    exit: bool,
}

fn xml(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// DOT's only escape is `\"`, and it reads backslashes in pairs. So it cannot hold an odd one just
/// before a quote or the end, and a space is put between them.
fn dot(text: &str) -> String {
    let closed = |part: &str| {
        let backslashes = part.len() - part.trim_end_matches('\\').len();
        format!("{part}{}", " ".repeat(backslashes % 2))
    };
    printable(text).split('"').map(closed).collect::<Vec<_>>().join("\\\"")
}

impl GraphFile<'_> {
    fn nodes(&self) -> impl Iterator<Item = Node> {
        let graph = self.0;
        let ids = graph
            .levels()
            .enumerate()
            .flat_map(|(distance, ids)| ids.map(move |id| (id, distance)));
        ids.map(move |(id, from_start)| Node {
            id,
            board: graph.board(id).join("/"),
            from_start,
            to_goal: graph.to_goal(id),
            goal: graph.is_goal(id),
            exit: graph.is_exit(id),
        })
    }

    fn graphml(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
        let keys = [
            ("graph", "name", "string"),
            ("graph", "metric", "string"),
            ("node", "board", "string"),
            ("node", "from_start", "int"),
            ("node", "to_goal", "int"),
            ("node", "goal", "boolean"),
            ("node", "exit", "boolean"),
        ];
        for (owner, name, kind) in keys {
            writeln!(
                out,
                r#"<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#
            )?;
        }
        let (name, metric) = (xml(self.0.puzzle.name().unwrap_or_default()), self.0.metric);
        writeln!(out, r#"<graph edgedefault="undirected">"#)?;
        writeln!(out, r#"<data key="name">{name}</data><data key="metric">{metric}</data>"#)?;
        for Node { id, board, from_start, to_goal, goal, exit } in self.nodes() {
            write!(out, r#"<node id="{id}"><data key="board">{}</data>"#, xml(&board))?;
            write!(out, r#"<data key="from_start">{from_start}</data>"#)?;
            to_goal
                .map_or(Ok(()), |to_goal| write!(out, r#"<data key="to_goal">{to_goal}</data>"#))?;
            writeln!(
                out,
                r#"<data key="goal">{goal}</data><data key="exit">{exit}</data></node>"#
            )?;
        }
        self.0
            .edges()
            .try_for_each(|(a, b)| writeln!(out, r#"<edge source="{a}" target="{b}"/>"#))?;
        writeln!(out, "</graph>\n</graphml>")
    }

    fn dot(&self, out: &mut dyn Write) -> io::Result<()> {
        let name = dot(self.0.puzzle.name().unwrap_or("klotski"));
        writeln!(out, "graph \"{name}\" {{\n  metric=\"{}\";", self.0.metric)?;
        for Node { id, board, from_start, to_goal, goal, exit } in self.nodes() {
            write!(out, "  {id} [board=\"{}\", from_start={from_start}", dot(&board))?;
            to_goal.map_or(Ok(()), |to_goal| write!(out, ", to_goal={to_goal}"))?;
            writeln!(out, ", goal={goal}, exit={exit}];")?;
        }
        self.0.edges().try_for_each(|(a, b)| writeln!(out, "  {a} -- {b};"))?;
        writeln!(out, "}}")
    }

    fn node_table(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        table
            .write_record(["id", "board", "from_start", "to_goal", "goal", "exit"])
            .map_err(io_error)?;
        for Node { id, board, from_start, to_goal, goal, exit } in self.nodes() {
            table
                .serialize((id, inert(&board), from_start, to_goal, goal, exit))
                .map_err(io_error)?;
        }
        table.flush()
    }

    /// Gephi takes edges for directed unless a `type` column says otherwise.
    fn edge_table(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "source,target,type")?;
        self.0.edges().try_for_each(|(a, b)| writeln!(out, "{a},{b},undirected"))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn dot_keeps_backslashes_as_they_are() {
        let written = [r"a\b\\", r#"a"b"#, r#"a\"b\"#].map(super::dot);
        assert_eq!(written, [r"a\b\\", r#"a\"b"#, r#"a\ \"b\ "#]);
    }
}
