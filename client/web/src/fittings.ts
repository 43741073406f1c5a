// To the physics a wheel or an eye is a body like any other. The page knows one by its name, as it does a rope.

interface Named {
  readonly name: string;
  readonly radius: number;
}

export const isWheel = ({ name, radius }: Named): boolean => radius > 0 && /\b(wheel|pulley)\b/i.test(name);

export const isEye = ({ name, radius }: Named): boolean => radius === 0 && /\beye\b/i.test(name);
