import * as prng from "lib0/prng";

export class Random {
  private readonly generator: prng.PRNG;

  constructor(seed: number) {
    // From a seed of zero, xorshift gives only zeros.
    this.generator = prng.create(seed + 1);
  }

  below(limit: number): number {
    return prng.uint32(this.generator, 0, limit - 1);
  }

  pick<T>(choices: T[]): T {
    return prng.oneOf(this.generator, choices);
  }

  shuffled<T>(items: T[]): T[] {
    const keyed = items.map((item) => ({ item, key: prng.real53(this.generator) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}
