// Writes an ONNX graph node by node. Weights go straight to a file beside it, so they never add up in memory.
import { appendFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { create, type MessageInitShape, toBinary } from '@bufbuild/protobuf';
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  GraphProtoSchema,
  ModelProtoSchema,
  type NodeProto,
  NodeProtoSchema,
  type TensorProto,
  TensorProtoSchema,
  type ValueInfoProto,
  ValueInfoProtoSchema,
} from 'onnx-buf';

export { DataType };

/** The name of a tensor in the graph. */
export type Value = string;
type Attribute = number | number[] | { float: number };
export type Attributes = Record<string, Attribute>;
/** Sizes that vary get no name: ONNX Runtime would infer that the past and the present have the same length. */
type Shape = (number | 'any')[];
type Numbers = Float32Array | Uint8Array | Int8Array | BigInt64Array;

const OPSETS = [
  { domain: '', version: 21n },
  { domain: 'com.microsoft', version: 1n },
];
/** Weights that start on a page can be mapped rather than copied. */
const PAGE_BYTES = 4096;

export class Graph {
  readonly #proto = create(GraphProtoSchema, { name: 'graph' });
  readonly #path: string;
  #dataBytes = 0;
  #values = 0;

  constructor(path: string) {
    this.#path = path;
  }

  input(name: string, type: DataType, shape: Shape): Value {
    this.#proto.input.push(describe(name, type, shape));
    return name;
  }

  output(name: string, value: Value, shape: Shape, type = DataType.FLOAT): void {
    this.#proto.node.push(create(NodeProtoSchema, { opType: 'Identity', input: [value], output: [name] }));
    this.#proto.output.push(describe(name, type, shape));
  }

  /** Adds an operator, such as `Add` or `com.microsoft:FastGelu`, and gives its first output. */
  op(operator: string, input: Value[], attributes: Attributes = {}, furtherOutputs: Value[] = []): Value {
    const result = this.#newValue();
    this.#proto.node.push(nodeOf(operator, input, [result, ...furtherOutputs], attributes));
    return result;
  }

  integers(...values: number[]): Value {
    const name = this.#newValue();
    const tensor = { name, dataType: DataType.INT64, dims: [BigInt(values.length)], int64Data: values.map(BigInt) };
    this.#proto.initializer.push(create(TensorProtoSchema, tensor));
    return name;
  }

  constant(data: Numbers, shape: number[]): Value {
    const name = this.#newValue();
    const padding = Buffer.alloc((PAGE_BYTES - (data.byteLength % PAGE_BYTES)) % PAGE_BYTES);
    const place = { location: `${basename(this.#path)}.data`, offset: this.#dataBytes, length: data.byteLength };
    appendFileSync(`${this.#path}.data`, Buffer.concat([new Uint8Array(data.buffer), padding]));
    this.#dataBytes += data.byteLength + padding.length;
    this.#proto.initializer.push(
      create(TensorProtoSchema, {
        name,
        dataType: typeOf(data),
        dims: shape.map(BigInt),
        dataLocation: DataLocation.EXTERNAL,
        externalData: Object.entries(place).map(([key, value]) => ({ key, value: String(value) })),
      }),
    );
    return name;
  }

  save(): void {
    const model = create(ModelProtoSchema, { irVersion: 10n, opsetImport: OPSETS, graph: this.#proto });
    writeFileSync(this.#path, toBinary(ModelProtoSchema, model));
  }

  #newValue(): Value {
    return `v${this.#values++}`;
  }
}

export function nodeOf(operator: string, input: Value[], output: Value[], attributes: Attributes): NodeProto {
  const [opType, domain] = operator.split(':').reverse();
  const attribute = Object.entries(attributes).map(([name, value]) => ({ name, ...encodeAttribute(value) }));
  return create(NodeProtoSchema, { opType, domain, input, output, attribute });
}

/** A constant that is stored in the graph's own file. */
export function inlineTensor(name: string, data: Numbers, shape: number[]): TensorProto {
  const rawData = new Uint8Array(data.buffer as ArrayBuffer);
  return create(TensorProtoSchema, { name, dataType: typeOf(data), dims: shape.map(BigInt), rawData });
}

function typeOf(data: Numbers): DataType {
  if (data instanceof BigInt64Array) return DataType.INT64;
  if (data instanceof Float32Array) return DataType.FLOAT;
  return data instanceof Int8Array ? DataType.INT8 : DataType.UINT8;
}

export function describe(name: string, elemType: DataType, shape: Shape): ValueInfoProto {
  const dim = shape.map((size) =>
    size === 'any' ? {} : { value: { case: 'dimValue', value: BigInt(size) } as const },
  );
  return create(ValueInfoProtoSchema, {
    name,
    type: { value: { case: 'tensorType', value: { elemType, shape: { dim } } } },
  });
}

function encodeAttribute(value: Attribute): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number') return { type: AttributeType.INT, i: BigInt(value) };
  if (Array.isArray(value)) return { type: AttributeType.INTS, ints: value.map(BigInt) };
  return { type: AttributeType.FLOAT, f: value.float };
}
