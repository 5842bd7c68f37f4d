//! Two reports for one attempt, as a third member passes them on.

use super::node::{Node, Packet, Seal};
use crate::agreement::statement::{Report, Signed, Statement};
use crate::agreement::{Ranks, Urgency};

/// Member 2 of three after a cut that member 0 called, and 0's report in that cut.
fn after_a_cut() -> (Node, Signed<Report>) {
    let mut nodes: Vec<Node> = (0..3).map(|index| Node::new(index, 3)).collect();
    let first = nodes[0].call(Urgency::Change);
    let report = first.iter().find_map(|(_, packet)| match packet {
        Packet::Statement(Statement::Report(report)) => Some(report.clone()),
        _ => None,
    });
    Node::exchange(&mut nodes, 0, first);
    assert_eq!(nodes[2].log.last().epoch.number.0, 1);
    (nodes.remove(2), report.unwrap())
}

#[test]
fn a_proof_convicts_after_its_epoch_has_ended_and_a_made_up_one_does_not() {
    for (differs, signer, liars) in [
        (true, 0, Ranks::only(0)),
        (false, 0, Ranks::NONE),
        (true, 1, Ranks::NONE),
    ] {
        let (mut node, first) = after_a_cut();
        let mut body = first.body.clone();
        body.wishes.has_finished ^= differs;
        let mut second = Signed::new(body, &Seal(signer));
        second.signer = first.signer;
        for report in [first, second] {
            node.receive(1, Packet::Statement(Statement::Report(report)));
        }
        assert_eq!(node.agreement.liars(), liars, "{differs} {signer}");
    }
}
