//! The lattice of balls, against a brute force in space.
