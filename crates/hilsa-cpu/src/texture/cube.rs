//! Cubes: the face that a direction points at, and the neighbours of the texels at a face's edge.

/// For each face, the axis and the sign of `s`, of `t` and of the direction that it faces.
const FACES: [[(usize, f32); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

fn on_face(face: u32, vector: [f32; 3]) -> [f32; 3] {
    FACES[face as usize].map(|(axis, sign)| sign * vector[axis])
}

/// The face, and the place on it from 0 to 1. A tie goes to z, and then to y.
pub fn project(direction: [f32; 3]) -> (u32, [f32; 2]) {
    let [x, y, z] = direction.map(f32::abs);
    let axis = if z >= x.max(y) { 2 } else { usize::from(y >= x) };
    let face = 2 * axis as u32 + u32::from(direction[axis] < 0.0);
    let [s, t, major] = on_face(face, direction);
    (face, [s, t].map(|side| 0.5 * side / major + 0.5))
}

/// How fast the place on the face moves when the direction changes so.
pub fn gradient(direction: [f32; 3], change: [f32; 3]) -> [f32; 3] {
    let face = project(direction).0;
    let ([s, t, major], [ds, dt, dmajor]) = (on_face(face, direction), on_face(face, change));
    let quotient = |side: f32, change: f32| 0.5 * (change * major - side * dmajor) / (major * major);
    [quotient(s, ds), quotient(t, dt), 0.0]
}

/// The face and the texel that lie at a place which may be past an edge of `face`.
pub fn texel(face: u32, place: [i64; 2], side: u32) -> (u32, [u32; 3]) {
    if place.iter().all(|index| (0..side.into()).contains(index)) {
        return (face, [place[0] as u32, place[1] as u32, 0]);
    }
    // Past the edge, the point on the next face whose distance from that edge is half a texel.
    let centres = place.map(|index| (2 * index + 1) as f32 / side as f32 - 1.0);
    let local = [centres[0].clamp(-1.0, 1.0), centres[1].clamp(-1.0, 1.0), 1.0 - 1.0 / side as f32];
    let mut direction = [0.0; 3];
    FACES[face as usize].iter().zip(local).for_each(|(&(axis, sign), length)| direction[axis] = sign * length);
    let (next, [x, y]) = project(direction);
    let index = |along: f32| ((along * side as f32) as u32).min(side - 1);
    (next, [index(x), index(y), 0])
}
