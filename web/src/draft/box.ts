/** The fields for an object's goal and size, in the form for a spec and beside the editor. */

import { type Attributes, h } from "../dom";
import { numberOrText } from "../ui/typed";
import { textInput } from "./controls";

export interface Box {
  goal?: string;
  size: (number | string)[];
}

const BUILDING = [18, 9, 12];
/** Width, height and depth in metres. The first pattern that fits a goal wins, and it may be the user's own goal. */
const USUAL: [RegExp, number[]][] = [
  [/^table and chairs$/, [2, 0.9, 1.8]],
  [/^street lamp$/, [0.4, 6, 1.5]],
  [/^border wall$/, [20, 3, 1]],
  [/^roof sign$/, [6, 2, 2]],
  [/^roof (terrace|plant)$/, [12, 3, 9]],
  [/^(tile|big building)$/, [60, 0, 60]],
  [/^small building$/, [24, 0, 24]],
  [/^(street|pavement|crossing|lane markings)$/, [30, 0.15, 6]],
  [/\b(lawn|forecourt|garden|yard|path)$/, [12, 0, 8]],
  [/\b(chair|stool|nightstand|side table|trashcan|toilet|sink|plant|filing cabinet)$/, [0.5, 0.9, 0.5]],
  [/\b(armchair|stove|counter|cabinet|dresser)$/, [0.9, 0.9, 0.7]],
  [/\b(table|desk|workstation)$/, [1.6, 0.75, 0.8]],
  [/\b(sofa|bench|bathtub)$/, [1.8, 0.8, 0.8]],
  [/\b(wardrobe|bookcase|shelf|refrigerator)$/, [0.9, 1.9, 0.5]],
  [/\b(shower|stall)$/, [1, 2, 1.2]],
  [/\b(mirror|picture|television|whiteboard|sign)$/, [1.2, 0.7, 0.1]],
  [/\b(lamp|drawer|books)$/, [0.5, 0.25, 0.3]],
  [/\b(door|doorway|entrance)$/, [1.3, 2.15, 0.1]],
  [/\bwindow$/, [1.4, 1.5, 0.2]],
  [/\b(balcony|hedge|cubicle wall)$/, [3, 1.1, 1.2]],
  [/\b(facade|shop front)$/, [9, 3, 0.3]],
  [/\b(floor|roof)$/, [12, 3, 9]],
  [/\b(room|space|garage|stairs)$/, [4, 3, 6]],
  [/\b(lift|cubicle|dormer)$/, [2, 2, 2]],
  [/\bchimney$/, [0.6, 2, 0.6]],
  [/\bbed$/, [1.6, 0.9, 2.1]],
  [/\brug$/, [2, 0.02, 1.4]],
  [/\bcar$/, [1.8, 1.45, 4.4]],
  [/\btree$/, [5, 8, 5]],
  [/\bhouse$/, [10, 6, 8]],
];

export function usualBox(goal: string): Box {
  return { goal, size: [...(USUAL.find(([pattern]) => pattern.test(goal.toLowerCase()))?.[1] ?? BUILDING)] };
}

/** They change `box` in place. Its size follows its goal for as long as it is the usual one. */
export function boxInputs(box: Box, goalAttributes: Attributes) {
  const sides = [0, 1, 2].map((axis) => {
    const oninput = () => box.size.splice(axis, 1, numberOrText(side.value));
    const side = h("input", { name: `object.size.${axis}`, value: box.size[axis], autocomplete: "off", oninput });
    return side;
  });
  function setGoal(name: string): void {
    if (String(box.size) === String(usualBox(box.goal ?? "").size)) {
      box.size = usualBox(name).size;
      for (const [axis, side] of sides.entries()) side.value = String(box.size[axis]);
    }
    box.goal = name || undefined;
    if (goal.value.trim() !== name) goal.value = name;
  }
  const oninput = () => setGoal(goal.value.trim());
  const goal = textInput(box, "goal", { name: "object.goal", oninput, ...goalAttributes });
  return { goal, sides, setGoal };
}
