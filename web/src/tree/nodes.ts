// The nodes query, as the API and `cityloom view` both answer it.

export type Triple = [number, number, number];

/** A node in city coordinates. Its scope spans `size` along `axes`, from `origin`. */
export interface TreeNode {
  id: string;
  parent: string | null;
  name: string;
  rule: string | null;
  ontology: string[];
  origin: Triple;
  axes: [Triple, Triple, Triple];
  size: Triple;
  attributes: Record<string, unknown>;
  children: number;
}
