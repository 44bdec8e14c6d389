// node three.mjs FOLDER BONES X Y Z...: times three.js's CCD on a straight chain of unit bones. FOLDER holds
// node_modules/three. Prints the best pass's seconds and the share of targets reached.
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, boneText, ...numbers] = process.argv.slice(2);
const build = dirname(createRequire(join(resolve(folder), "any.js")).resolve("three"));
const load = (path) => import(pathToFileURL(join(build, path)).href);
const { Bone, Vector3 } = await load("three.module.js");
const { CCDIKSolver } = await load("../examples/jsm/animation/CCDIKSolver.js");

const count = Number(boneText);
const bones = Array.from({ length: count + 2 }, () => new Bone());
for (let i = 1; i <= count; i++) {
  bones[i].position.y = 1;
  bones[i - 1].add(bones[i]);
}
const [root, tip, target] = [bones[0], bones[count], bones[count + 1]];
const links = Array.from({ length: count }, (_, i) => ({ index: count - 1 - i }));
const solver = new CCDIKSolver({ skeleton: { bones } }, [{ target: count + 1, effector: count, links, iteration: 20 }]);
const targets = numbers.map(Number);
const end = new Vector3();

function pass() {
  let reached = 0;
  for (let i = 0; i < targets.length; i += 3) {
    bones.forEach((bone) => bone.quaternion.identity());
    root.updateMatrixWorld(true);
    target.position.fromArray(targets, i);
    target.updateMatrixWorld(true);
    solver.update();
    reached += end.setFromMatrixPosition(tip.matrixWorld).distanceTo(target.position) <= 1e-3 * count ? 3 : 0;
  }
  return reached / targets.length;
}

let [best, share] = [Infinity, 0];
for (let i = 0; i < 8; i++) {
  const start = performance.now();
  share = pass();
  best = Math.min(best, (performance.now() - start) / 1000);
}
console.log(best, share);
