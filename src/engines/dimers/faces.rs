//! The faces of a graph, and the directions of its edges that Kasteleyn's method needs.

use super::graph::PlanarGraph;

pub(super) struct Faces {
    /// The arcs of each face together, in the order of a walk around it.
    arcs: Vec<u32>,
    /// The arcs of face `i` are `arcs[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    /// The face of each arc.
    face_of: Vec<u32>,
}

impl Faces {
    /// A walk that takes the next arc around each vertex, after that by which it came, goes round
    /// a face. Each connected part has faces of its own, as if there were no other.
    pub fn of(graph: &PlanarGraph) -> Self {
        const UNWALKED: u32 = u32::MAX;

        let mut faces = Self {
            arcs: Vec::with_capacity(graph.arcs().len()),
            starts: vec![0],
            face_of: vec![UNWALKED; graph.arcs().len()],
        };
        for first in 0..graph.arcs().len() {
            if faces.face_of[first] != UNWALKED {
                continue;
            }
            let mut arc = first;
            while faces.face_of[arc] == UNWALKED {
                faces.face_of[arc] = faces.len() as u32;
                faces.arcs.push(arc as u32);
                let around = graph.around(graph.arcs()[arc].to);
                arc = graph.reverse_of(arc) + 1;
                if arc == around.end {
                    arc = around.start;
                }
            }
            faces.starts.push(faces.arcs.len() as u32);
        }
        faces
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn arcs_of(&self, face: usize) -> impl ExactSizeIterator<Item = usize> {
        let arcs = &self.arcs[self.starts[face] as usize..self.starts[face + 1] as usize];
        arcs.iter().map(|&arc| arc as usize)
    }

    /// Gives the number of arcs of each face.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).map(|face| self.arcs_of(face).len())
    }

    /// Says for each arc whether its edge points along it. An odd number do so around each face,
    /// but for one face of each part. All perfect matchings then have one sign.
    pub fn kasteleyn_directions(&self, graph: &PlanarGraph) -> Vec<bool> {
        let mut points_along: Vec<_> = graph.arcs().iter().map(|arc| arc.from < arc.to).collect();
        // Each face is set right by the edge to its parent, after all its children have been.
        for &arc in self.tree(graph).iter().rev() {
            let face = self.face_of[arc] as usize;
            let along = self.arcs_of(face).filter(|&arc| points_along[arc]).count();
            if along.is_multiple_of(2) {
                points_along.swap(arc, graph.reverse_of(arc));
            }
        }
        points_along
    }

    /// A tree on the faces of each part, as the arc of each face that borders its parent. Parents
    /// come first.
    fn tree(&self, graph: &PlanarGraph) -> Vec<usize> {
        let mut tree = Vec::with_capacity(self.len());
        let mut is_reached = vec![false; self.len()];
        let mut unvisited = Vec::new();
        for root in 0..self.len() {
            if !std::mem::replace(&mut is_reached[root], true) {
                unvisited.push(root);
            }
            while let Some(face) = unvisited.pop() {
                for arc in self.arcs_of(face).map(|arc| graph.reverse_of(arc)) {
                    let beyond = self.face_of[arc] as usize;
                    if !std::mem::replace(&mut is_reached[beyond], true) {
                        tree.push(arc);
                        unvisited.push(beyond);
                    }
                }
            }
        }
        tree
    }
}
