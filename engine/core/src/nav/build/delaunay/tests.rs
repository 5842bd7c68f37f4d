use super::*;
use crate::Rng;
use crate::nav::build::snap::untangle;

#[test]
fn tangled_segments_all_become_edges_and_every_other_edge_is_delaunay() {
    for seed in 0..300 {
        let (rng, budget) = (&mut Rng::new(seed), &mut Budget::new());
        let half = [5, 1000, EXTENT - 1][seed as usize % 3];
        let mut point = || Point::new(rng.between(-half, half), rng.between(-half, half));
        let gain = Cover::OUTLINE;
        let segments = (0..15).map(|_| Segment {
            start: point(),
            end: point(),
            gain,
        });
        let pieces = untangle(segments.collect(), budget).unwrap();
        let triangles = Triangulation::new(&pieces, budget).unwrap();

        let mut fixed_edges = 0;
        for edge in triangles.edges().skip(BACK_EDGES as usize) {
            let corners @ [start, end, left, _] = triangles.quadrilateral(edge);
            assert!(turn(start, end, left) > 0, "seed {seed}");
            if triangles.fixed.contains_key(&triangles.key(edge)) {
                fixed_edges += 1;
            } else if triangles.twin(edge) >= BACK_EDGES {
                assert!(!is_in_circle(corners), "seed {seed}");
            }
        }
        assert_eq!(fixed_edges, triangles.fixed.len(), "seed {seed}");
        assert!(fixed_edges >= 2 * pieces.len(), "seed {seed}");
    }
}
