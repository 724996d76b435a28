//! The state graph, streamed in formats that other tools load as they are.
//!
//! Ids count from 0 at the start. They are small because readers round numbers above 2^53.

use std::io::{self, Write};
use std::ops::Range;

use super::csv::{inert, io_error};
use super::svg::xml;
use crate::common::text::printable;
use crate::explore::{Graph, NodeId};
use crate::puzzle::Player;
use crate::run::parallel;

/// The text of so many nodes is made at once, in chunks for the threads to share.
const BATCH: usize = 4096;
const CHUNK: usize = 64;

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

/// Writes a graph, with each node's board and its distances from the start and to the goal, and
/// each edge's piece and path.
///
/// # Errors
///
/// If the writer fails.
pub fn graph_file(out: &mut dyn Write, graph: &Graph, format: GraphFormat) -> io::Result<()> {
    match format {
        GraphFormat::GraphMl => graphml(out, graph),
        GraphFormat::Dot => dot(out, graph),
        GraphFormat::NodeTable => node_table(out, graph),
        GraphFormat::EdgeTable => edge_table(out, graph),
    }
}

struct Node {
    id: NodeId,
    board: String,
    from_start: usize,
    to_goal: Option<u32>,
    goal: bool,
    exit: bool,
}

/// The move that turns the source's board into the target's.
struct Edge {
    source: NodeId,
    target: NodeId,
    /// The piece's mark on the source's board.
    piece: String,
    path: String,
}

/// DOT's only escape is `\"`, and it reads backslashes in pairs. So it cannot hold an odd one just
/// before a quote or the end, and a space is put between them.
fn dot_text(text: &str) -> String {
    let closed = |part: &str| {
        let backslashes = part.len() - part.trim_end_matches('\\').len();
        format!("{part}{}", " ".repeat(backslashes % 2))
    };
    printable(text).split('"').map(closed).collect::<Vec<_>>().join("\\\"")
}

/// Writes the `text` of each run of nodes, in order.
fn stream(
    out: &mut dyn Write,
    graph: &Graph,
    text: impl Fn(&mut Vec<u8>, Range<NodeId>) -> io::Result<()> + Sync,
) -> io::Result<()> {
    for batch in parallel::chunks(0..graph.nodes().len(), BATCH) {
        let texts = parallel::map(parallel::chunks(batch, CHUNK), |ids| {
            let mut bytes = Vec::new();
            text(&mut bytes, ids.start as NodeId..ids.end as NodeId).map(|()| bytes)
        });
        texts.into_iter().try_for_each(|bytes| out.write_all(&bytes?))?;
    }
    Ok(())
}

fn nodes(graph: &Graph, ids: Range<NodeId>) -> impl Iterator<Item = Node> {
    ids.map(|id| Node {
        id,
        board: graph.board(id).join("/"),
        from_start: graph.level_of(id),
        to_goal: graph.to_goal(id),
        goal: graph.is_goal(id),
        exit: graph.is_exit(id),
    })
}

/// The edges from some nodes to later ones.
fn edges(graph: &Graph, sources: Range<NodeId>) -> impl Iterator<Item = Edge> {
    sources.flat_map(move |source| {
        let player = Player::at(&graph.puzzle, graph.layout(source));
        let targets = graph.neighbours(source).iter().filter(move |&&target| source < target);
        targets.map(move |&target| {
            let turn = player.move_to(&graph.layout(target).0);
            Edge { source, target, piece: turn.piece.into(), path: turn.letters() }
        })
    })
}

fn graphml(out: &mut dyn Write, graph: &Graph) -> io::Result<()> {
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
        ("edge", "piece", "string"),
        ("edge", "path", "string"),
    ];
    for (owner, name, kind) in keys {
        writeln!(out, r#"<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#)?;
    }
    let (name, metric) = (xml(graph.puzzle.name().unwrap_or_default()), graph.metric);
    writeln!(out, r#"<graph edgedefault="undirected">"#)?;
    writeln!(out, r#"<data key="name">{name}</data><data key="metric">{metric}</data>"#)?;
    stream(out, graph, |out, ids| {
        for Node { id, board, from_start, to_goal, goal, exit } in nodes(graph, ids) {
            write!(out, r#"<node id="{id}"><data key="board">{}</data>"#, xml(&board))?;
            write!(out, r#"<data key="from_start">{from_start}</data>"#)?;
            if let Some(to_goal) = to_goal {
                write!(out, r#"<data key="to_goal">{to_goal}</data>"#)?;
            }
            writeln!(
                out,
                r#"<data key="goal">{goal}</data><data key="exit">{exit}</data></node>"#
            )?;
        }
        Ok(())
    })?;
    stream(out, graph, |out, ids| {
        edges(graph, ids).try_for_each(|Edge { source, target, piece, path }| {
            write!(out, r#"<edge source="{source}" target="{target}">"#)?;
            write!(out, r#"<data key="piece">{}</data>"#, xml(&piece))?;
            writeln!(out, r#"<data key="path">{path}</data></edge>"#)
        })
    })?;
    writeln!(out, "</graph>\n</graphml>")
}

fn dot(out: &mut dyn Write, graph: &Graph) -> io::Result<()> {
    let name = dot_text(graph.puzzle.name().unwrap_or("klotski"));
    // A comment, because Gephi makes nodes of the words in a graph's attribute.
    writeln!(out, "graph \"{name}\" {{\n  // metric: {}", graph.metric)?;
    stream(out, graph, |out, ids| {
        nodes(graph, ids).try_for_each(|Node { id, board, from_start, to_goal, goal, exit }| {
            write!(out, "  {id} [board=\"{}\", from_start={from_start}", dot_text(&board))?;
            to_goal.map_or(Ok(()), |to_goal| write!(out, ", to_goal={to_goal}"))?;
            writeln!(out, ", goal={goal}, exit={exit}];")
        })
    })?;
    stream(out, graph, |out, ids| {
        edges(graph, ids).try_for_each(|Edge { source, target, piece, path }| {
            writeln!(
                out,
                r#"  {source} -- {target} [piece="{}", path="{path}"];"#,
                dot_text(&piece)
            )
        })
    })?;
    writeln!(out, "}}")
}

fn node_table(out: &mut dyn Write, graph: &Graph) -> io::Result<()> {
    writeln!(out, "id,board,from_start,to_goal,goal,exit")?;
    stream(out, graph, |out, ids| {
        let mut table = csv::Writer::from_writer(out);
        for Node { id, board, from_start, to_goal, goal, exit } in nodes(graph, ids) {
            let cells = (id, inert(&board), from_start, to_goal, goal, exit);
            table.serialize(cells).map_err(io_error)?;
        }
        table.flush()
    })
}

/// Gephi takes edges for directed unless a `type` column says otherwise.
fn edge_table(out: &mut dyn Write, graph: &Graph) -> io::Result<()> {
    writeln!(out, "source,target,type,piece,path")?;
    stream(out, graph, |out, ids| {
        let mut table = csv::Writer::from_writer(out);
        for Edge { source, target, piece, path } in edges(graph, ids) {
            let cells = (source, target, "undirected", inert(&piece), path);
            table.serialize(cells).map_err(io_error)?;
        }
        table.flush()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn dot_keeps_backslashes_as_they_are() {
        let written = [r"a\b\\", r#"a"b"#, r#"a\"b\"#].map(super::dot_text);
        assert_eq!(written, [r"a\b\\", r#"a\"b"#, r#"a\ \"b\ "#]);
    }
}
