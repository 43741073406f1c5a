import { ProtocolError } from "./protocol.js";

const maxNumberBits = 53;
const wholeBitsInWord = 25; // Of four bytes, however many of the first have been read.

/** Reads bits, the highest of each byte first, and exponential Golomb codes. */
export class BitReader {
  private position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  bit(): number {
    if (this.position >= 8 * this.bytes.length) throw new ProtocolError("a snapshot's bits end too soon");
    return (this.bytes[this.position >> 3] >> (7 - (this.position++ & 7))) & 1;
  }

  code(order: number): number {
    const { bytes, position } = this;
    const at = position >> 3;
    if (at + 4 > bytes.length) return this.longCode(order);
    const next = ((bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3]) << (position & 7);
    const bits = 2 * Math.clz32(next) + order + 1;
    if (bits > wholeBitsInWord) return this.longCode(order);
    this.position += bits;
    return (next >>> (32 - bits)) - (1 << order);
  }

  /** 0, 1, 2, 3, 4 stand for 0, -1, 1, -2, 2. */
  signedCode(order: number): number {
    const code = this.code(order);
    return (code & 1) === 0 ? code / 2 : -(code + 1) / 2;
  }

  private longCode(order: number): number {
    let digits = order;
    while (this.bit() === 0) digits++;
    if (digits >= maxNumberBits) throw new ProtocolError("a snapshot holds a number that is too long");
    // Shifts would cut the number to 32 bits.
    let value = 1;
    for (; digits > 0; digits--) value = 2 * value + this.bit();
    return value - 2 ** order;
  }
}
