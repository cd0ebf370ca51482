// The renderer, and all that it draws but the result: sky, ground, haze, and a sun whose shadows follow the view.

import {
  type Box3,
  DirectionalLight,
  Fog,
  HemisphereLight,
  MathUtils,
  Matrix4,
  NeutralToneMapping,
  PerspectiveCamera,
  PointLight,
  Scene,
  Sphere,
  Vector3,
  WebGLRenderer,
} from "three";
import type { View } from "./address";
import { HORIZON, makeGround, makeSky, SUN } from "./sky";

const FROM_SUN = new Matrix4().lookAt(SUN, new Vector3(), new Vector3(0, 1, 0));
const TO_SUN = FROM_SUN.clone().invert();

export class Stage {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera();
  readonly #renderer: WebGLRenderer;
  readonly #sky = makeSky();
  readonly #haze = new Fog(HORIZON);
  readonly #sun = new DirectionalLight("#fff3df", 2.3);
  /** Carried by a walker, so that a room's near and far walls differ. */
  readonly #lantern = new PointLight("#fff0dc", 0, 10, 0);
  readonly #ground = makeGround();

  constructor(context: WebGL2RenderingContext) {
    const renderer = new WebGLRenderer({ canvas: context.canvas, context });
    this.#renderer = renderer;
    renderer.toneMapping = NeutralToneMapping;
    renderer.toneMappingExposure = 1.2;
    renderer.localClippingEnabled = true;
    renderer.shadowMap.enabled = true;
    renderer.shadowMap.autoUpdate = false;
    this.#sun.castShadow = true;
    // A weak light from the other side tells apart the walls that the sun does not reach.
    const fill = new DirectionalLight("#eef2fb", 0.8);
    fill.position.set(0.7, 0.62, 0.25);
    this.scene.fog = this.#haze;
    // Nothing shades this, so it is also the light indoors: paler than the sky, and bright from below.
    this.scene.add(new HemisphereLight("#e6eefb", "#dcd8d0", 1.55));
    this.scene.add(this.#sky, this.#ground, this.#sun, this.#sun.target, fill, this.#lantern);
  }

  resize(width: number, height: number): void {
    this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.camera.aspect = width / height;
    const { shadow } = this.#sun;
    const pixels = MathUtils.clamp(2 ** Math.round(Math.log2(2 * Math.max(width, height))), 512, 4096);
    if (pixels === shadow.mapSize.x) return;
    shadow.mapSize.setScalar(pixels);
    shadow.dispose();
    shadow.map = null;
    // So that its place and its bias are worked out again.
    shadow.camera.right = 0;
  }

  /** Fits the lens, the haze and the shadows to a view of a result that has these bounds. */
  follow({ eye, at }: View, isWalking: boolean, bounds: Box3): void {
    const { camera } = this;
    const distance = eye.distanceTo(at);
    // The near plane keeps its distance, or faces that are a centimetre apart would flicker from the air.
    camera.near = isWalking ? 0.12 : Math.min(distance / 20, Math.max(distance / 200, (eye.y - bounds.max.y) / 2));
    camera.far = Math.max(3000, 12 * distance);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.#haze.near = Math.max(100, 1.5 * distance);
    this.#haze.far = 0.9 * camera.far;
    this.#ground.position.set(eye.x, bounds.min.y, eye.z);
    this.#ground.scale.setScalar(2 * camera.far);
    this.#lantern.position.copy(eye);
    this.#lantern.intensity = isWalking ? 0.6 : 0;

    const whole = bounds.getBoundingSphere(new Sphere());
    const radius = isWalking ? 60 : 1.5 ** Math.ceil(Math.log(1.2 * distance) / Math.log(1.5));
    const near = new Sphere(isWalking ? eye.clone().lerp(at, 25 / distance) : at, radius);
    this.#shade(radius < whole.radius ? near : whole, bounds.max.y - bounds.min.y);
  }

  /** To be called when other things cast shadows than before. */
  recastShadows(): void {
    this.#renderer.shadowMap.needsUpdate = true;
  }

  draw(): void {
    this.#renderer.render(this.scene, this.camera);
  }

  dispose(): void {
    for (const { geometry, material } of [this.#sky, this.#ground]) {
      geometry.dispose();
      material.dispose();
    }
    this.#sun.dispose();
    this.#renderer.dispose();
    // A page may have only a few contexts, and would otherwise keep this one until it is collected.
    this.#renderer.forceContextLoss();
  }

  /** The shadow map moves in large steps of whole pixels: it is seldom drawn again, and its edges do not crawl. */
  #shade({ center, radius }: Sphere, height: number): void {
    const [{ shadow, target, position }, half] = [this.#sun, 1.15 * radius];
    const step = half / 8;
    const middle = center.clone().applyMatrix4(TO_SUN).divideScalar(step).round().multiplyScalar(step);
    middle.applyMatrix4(FROM_SUN);
    if (shadow.camera.right === half && target.position.equals(middle)) return;
    const depth = 2 * half + height / SUN.y;
    target.position.copy(middle);
    position.copy(middle).addScaledVector(SUN, depth);
    Object.assign(shadow.camera, { left: -half, right: half, bottom: -half, top: half, near: 0, far: 2 * depth });
    shadow.camera.updateProjectionMatrix();
    const pixel = (2 * half) / shadow.mapSize.x;
    shadow.normalBias = 1.5 * pixel;
    shadow.bias = -pixel / (2 * depth);
    this.recastShadows();
  }
}
