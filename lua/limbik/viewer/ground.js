// The floor or the terrain, with the shadow and the planted feet on it.
import { add, channels, clamp, cross, dot, roundStep, scale, sub, tint, unit } from "./maths.js";
import { unpack } from "./unpack.js";

const FIELDS = 4; // of a patch's point: u, v, height, and whether there is ground
const PATCH_MARGIN = 6; // cells that may be missing on one side
const GRID_GAP = 4; // cells between a terrain's lines

function ring(shot, u, v, radius, heightAt, count) {
  return Array.from({ length: count + 1 }, (_, i) => {
    const angle = (2 * Math.PI * i) / count;
    const place = [u + radius * Math.cos(angle), v + radius * Math.sin(angle)];
    return shot.fromGround(...place, heightAt(...place));
  });
}

const fade = (distance, radius) => clamp(2.2 * (1 - distance / radius), 0, 1);

const groundColor = (theme, shade, opacity) =>
  `rgb(${add(scale(channels(theme.background), 1 - opacity), channels(theme.ground), shade * opacity).map(Math.round)})`;

export class Ground {
  constructor(shot, frame) {
    Object.assign(this, { shot, frame });
    const patch = shot.patches.findLast((entry) => entry.frame <= frame);
    this.level = patch?.level ?? shot.floor;
    if (patch?.points) {
      if (shot.patch?.entry !== patch) shot.patch = { ...patch, entry: patch, grid: unpack(patch.points) };
      this.patch = shot.patch;
    }
  }

  point(column, row) {
    return this.patch.grid.row(row).subarray(column * FIELDS, (column + 1) * FIELDS);
  }

  heightAt(u, v) {
    const { patch } = this;
    if (!patch) return this.level;
    const last = patch.points.count - 2;
    let column = clamp(Math.floor((u - patch.u) / patch.cell), 1, last - 1);
    let row = clamp(Math.floor((v - patch.v) / patch.cell), 1, last - 1);
    // Points beside an edge have been moved up to it.
    column += (u > this.point(column + 1, row)[0]) - (u < this.point(column, row)[0]);
    row += (v > this.point(column, row + 1)[1]) - (v < this.point(column, row)[1]);
    const between = (a, b, place, axis) => {
      const share = clamp((place - a[axis]) / (b[axis] - a[axis] || 1), 0, 1);
      return add(a, sub(b, a), share);
    };
    const [near, far] = [row, row + 1].map((at) => between(this.point(column, at), this.point(column + 1, at), u, 0));
    return between(near, far, v, 1)[2];
  }

  under(point) {
    const [u, v] = this.shot.toGround(point);
    return this.shot.fromGround(u, v, this.heightAt(u, v));
  }

  // A grid that slides past under a clip that walks in place.
  drawFloor(context, camera, theme) {
    const { shot, level } = this;
    const [u, v] = shot.toGround(camera.center);
    const radius = 2.6 * shot.radius * Math.max(1, 1 / camera.zoom);
    for (let share = 0.97; share > 0.52; share -= 0.03) {
      context.fillStyle = groundColor(theme, 1, fade(share, 1));
      context.beginPath();
      camera.trace(
        context,
        ring(shot, u, v, share * radius, () => level, 48),
      );
      context.fill();
    }
    const gap = roundStep(radius / 14);
    const slid = shot.toGround(scale(shot.groundVelocity, shot.time(this.frame)));
    const start = [u, v].map((at, axis) => slid[axis] + gap * Math.floor((at - radius - slid[axis]) / gap));
    const paths = Array.from({ length: 8 }, () => new Path2D());
    for (let a = start[0]; a < u + radius && a + gap > a; a += gap) {
      for (let b = start[1]; b < v + radius && b + gap > b; b += gap) {
        const path = paths[Math.ceil(fade(Math.hypot(a + gap / 4 - u, b + gap / 4 - v), radius) * 8) - 1];
        const corner = [shot.fromGround(a + gap, b, level), shot.fromGround(a, b, level)];
        if (path) camera.trace(path, [...corner, shot.fromGround(a, b + gap, level)]);
      }
    }
    context.lineWidth = 1;
    paths.forEach((path, i) => {
      context.strokeStyle = tint(theme.grid, 1, 0.03 * (i + 1));
      context.stroke(path);
    });
  }

  // The cells within sight, furthest first.
  cells(camera) {
    const { shot, patch } = this;
    const [u, v] = shot.toGround(shot.center(this.frame));
    const count = patch.points.count - 1;
    const radius = (count / 2 - PATCH_MARGIN) * patch.cell;
    const light = unit(add(add(scale(shot.axes.up, 0.75), shot.axes.across, 0.55), shot.axes.along, 0.35));
    const cells = [];
    for (let row = 0; row < count; row++) {
      for (let column = 0; column < count; column++) {
        const opacity = fade(Math.hypot(patch.u + column * patch.cell - u, patch.v + row * patch.cell - v), radius);
        if (opacity === 0) continue;
        const points = [0, 1, 3, 2].map((corner) => this.point(column + (corner & 1), row + (corner >> 1)));
        const corners = points.map((point) => shot.fromGround(point[0], point[1], point[2]));
        const spots = corners.map((corner) => camera.project(corner));
        if (points.some((point) => point[3] === 0) || spots.includes(null)) continue;
        const normal = unit(cross(sub(corners[3], corners[1]), sub(corners[2], corners[0])));
        const shade = 0.72 + 0.8 * Math.max(0, dot(normal, light));
        const [x, y] = [patch.u / patch.cell + column, patch.v / patch.cell + row].map(Math.round);
        const isRuled = [y, x + 1, y + 1, x].map((line) => line % GRID_GAP === 0); // by edge
        cells.push({ spots, opacity, shade, isRuled, depth: spots[0].depth + spots[2].depth });
      }
    }
    return cells.sort((a, b) => b.depth - a.depth);
  }

  drawTerrain(context, camera, theme) {
    context.lineWidth = 1;
    for (const { spots, opacity, shade, isRuled } of this.cells(camera)) {
      context.fillStyle = context.strokeStyle = groundColor(theme, shade, opacity);
      context.beginPath();
      for (const { x, y } of spots) context.lineTo(x, y);
      context.closePath();
      context.fill();
      context.stroke(); // closes the hairline gaps between cells
      if (!isRuled.includes(true)) continue;
      context.beginPath();
      for (const edge of [0, 1, 2, 3].filter((at) => isRuled[at])) {
        context.moveTo(spots[edge].x, spots[edge].y);
        context.lineTo(spots[(edge + 1) % 4].x, spots[(edge + 1) % 4].y);
      }
      context.strokeStyle = tint(theme.grid, 1, 0.3 * opacity);
      context.stroke();
    }
  }

  drawShadow(context, camera) {
    const { shot, frame } = this;
    const path = new Path2D();
    for (const bone of shot.actor.figure.bones) {
      const [from, to] = shot.actor.ends(bone, frame);
      camera.trace(
        path,
        [0, 0.25, 0.5, 0.75, 1].map((share) => this.under(add(from, sub(to, from), share))),
      );
    }
    context.strokeStyle = "#00000026";
    for (const width of [0.05, 0.034, 0.018]) {
      context.lineWidth = width * shot.size * camera.pixels * (0.35 + 0.65 * Math.abs(Math.sin(camera.pitch)));
      context.stroke(path);
    }
  }

  // A disc under each planted foot, as wide as the foot is long.
  drawContacts(context, camera, theme) {
    const { shot, frame } = this;
    context.fillStyle = tint(theme.planted, 1, 0.3);
    context.strokeStyle = theme.planted;
    context.lineWidth = 1.5;
    for (const lane of shot.lanes.filter(({ planted }) => planted?.[frame] > 0.5)) {
      const places = lane.joints.map((joint) => shot.toGround(shot.actor.position(joint, frame)));
      const [first, last] = [places[0], places.at(-1)];
      const radius = Math.max(0.035 * shot.size, 0.65 * Math.hypot(last[0] - first[0], last[1] - first[1]));
      const [u, v] = scale(add(first, last), 0.5);
      const lowest = Math.min(...places.map((place) => place[2]));
      const below = this.heightAt(u, v);
      // A recording may climb on things that are not in it.
      const height = this.patch || lowest - below < 0.1 * shot.size ? below : lowest;
      context.beginPath();
      camera.trace(
        context,
        ring(shot, u, v, radius, () => height, 24),
      );
      context.fill();
      context.stroke();
    }
  }

  draw(context, camera, theme) {
    if (this.patch) this.drawTerrain(context, camera, theme);
    else this.drawFloor(context, camera, theme);
    this.drawShadow(context, camera);
  }
}
