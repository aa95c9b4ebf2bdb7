// Makes random functions and calls to them with ethers, and prints each with the text that its arguments should have.
const { Interface, getAddress, hexlify } = require(process.argv[2]);

let seed = 20240607;
const below = n => (seed = (seed * 48271) % 2147483647) % n;
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const bytes = n => hexlify(Uint8Array.from(times(n, () => below(256))));
const same = value => ({ value, text: String(value) });

// A type has its Solidity name, its ABI name, and a maker of values.
const basic = (name, make, abi = name) => ({ name, abi, make });

function integer(signed) {
  const bits = 8 * (1 + below(32));
  const low = signed ? -(2n ** BigInt(bits - 1)) : 0n;
  const choices = () => [low, low + 2n ** BigInt(bits) - 1n, 0n, low + BigInt(bytes(bits / 8))];
  return basic(`${signed ? '' : 'u'}int${bits}`, () => same(choices()[below(4)]));
}

function struct(depth, structs) {
  const fields = times(1 + below(3), () => type(depth - 1, structs));
  const name = `S${structs.length}`;
  structs.push(`struct ${name} { ${fields.map((field, i) => `${field.name} f${i};`).join(' ')} }`);
  return basic(name, () => {
    const made = fields.map(field => field.make());
    return { value: made.map(m => m.value), text: `{${made.map((m, i) => `f${i}: ${m.text}`).join(', ')}}` };
  }, `(${fields.map(field => field.abi)})`);
}

function array(element, length) {
  return basic(`${element.name}[${length}]`, () => {
    const made = times(length || below(4), element.make);
    return { value: made.map(m => m.value), text: `[${made.map(m => m.text).join(', ')}]` };
  }, `${element.abi}[${length}]`);
}

function type(depth, structs) {
  const size = 1 + below(32);
  const kinds = [
    () => integer(false),
    () => integer(true),
    () => basic('bool', () => same(below(2) === 1)),
    () => basic(['address', 'address payable', 'C'][below(3)], () => same(getAddress(bytes(20))), 'address'),
    () => basic(`bytes${size}`, () => same(bytes(size))),
    () => basic('bytes', () => same(bytes(below(70)))),
    () => basic('string', (value = times(below(40), () => 'aZ9é語'[below(5)]).join('')) => ({ value, text: `"${value}"` })),
    () => basic('E', (value = below(3)) => ({ value, text: 'XYZ'[value] }), 'uint8'),
  ];
  const nested = [() => struct(depth, structs), () => array(type(depth - 1, structs), ''), () => array(type(depth - 1, structs), 1 + below(3))];
  const from = depth > 0 && below(2) === 0 ? nested : kinds;
  const chosen = from[below(from.length)]();
  return { ...chosen, make: () => chosen.make() };
}

console.log(JSON.stringify(times(400, () => {
  const structs = [];
  const types = times(1 + below(4), () => type(3, structs));
  const made = types.map(t => t.make());
  return {
    members: `function f(${types.map(t => t.name)}) external; enum E { X, Y, Z } ${structs.join(' ')}`,
    calldata: new Interface([`function f(${types.map(t => t.abi)})`]).encodeFunctionData('f', made.map(m => m.value)),
    texts: made.map(m => m.text),
  };
})));
