// Places a graph's nodes by forces: all repel, edges attract, and the middle holds the parts together.
// It uses no random number, so an address always gives the same picture.

/** @typedef {{x: number, y: number}} Point */

const rounds = 160;
const edgeLength = 60;
const gravity = 0.9;
const goldenAngle = Math.PI * (3 - Math.sqrt(5));

/**
 * The work grows with the square of the nodes, which the caller keeps to some hundreds.
 * @param {number[]} charges how hard each node repels; the first ones start nearest the middle
 * @param {[number, number][]} edges pairs of indexes
 * @param {number} aspect the width of the frame over its height
 * @returns {Point[]}
 */
export function layOut(charges, edges, aspect) {
  const points = charges.map((_, i) => {
    const radius = edgeLength * Math.sqrt(i);
    return { x: radius * Math.cos(i * goldenAngle), y: radius * Math.sin(i * goldenAngle) };
  });
  for (let round = 0; round < rounds; round++) {
    const forces = points.map(({ x, y }, i) => ({ x: (-gravity * charges[i] * x) / aspect, y: -gravity * charges[i] * y * aspect }));
    repel(points, forces, charges);
    attract(points, forces, edges);
    const maxStep = 1 + edgeLength * Math.sqrt(points.length) * 0.25 * (1 - round / rounds) ** 3;
    for (const [i, { x, y }] of forces.entries()) {
      const share = Math.min(1, maxStep / Math.hypot(x, y));
      points[i].x += x * share;
      points[i].y += y * share;
    }
  }
  return points;
}

/** @param {Point[]} points @param {Point[]} forces @param {number[]} charges */
function repel(points, forces, charges) {
  for (let a = 0; a < points.length; a++) {
    for (let b = 0; b < a; b++) {
      const x = points[a].x - points[b].x, y = points[a].y - points[b].y, strength = (charges[a] * charges[b] * edgeLength ** 2) / (x * x + y * y + 1);
      part(forces[a], forces[b], x * strength, y * strength);
    }
  }
}

/** @param {Point[]} points @param {Point[]} forces @param {[number, number][]} edges */
function attract(points, forces, edges) {
  for (const [a, b] of edges) {
    const x = points[a].x - points[b].x, y = points[a].y - points[b].y, strength = -Math.hypot(x, y) / edgeLength;
    part(forces[a], forces[b], x * strength, y * strength);
  }
}

/** Adds a force to one node, and its opposite to the other. @param {Point} a @param {Point} b @param {number} x @param {number} y */
function part(a, b, x, y) {
  a.x += x;
  a.y += y;
  b.x -= x;
  b.y -= y;
}
