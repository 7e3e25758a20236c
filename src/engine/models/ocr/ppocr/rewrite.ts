// Makes the published recogniser faster as it is loaded. Its file is pinned by a hash, so layers are found by place.
import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import { GraphProtoSchema, ModelProtoSchema, type NodeProto, OperatorSetIdProtoSchema } from 'onnx-buf';
import { type Attributes, DataType, describe, inlineTensor, nodeOf, type Value } from '../../../host/onnx.ts';
import { quantizeByOutput } from '../../smolvlm/convert/quantize.ts';

/** Two convolutions of 1×1, each with its bias, round a GELU. These take over half of the time. */
const FEED_FORWARD = ['Conv', 'Add', 'Identity', 'Identity', 'Div', 'Erf', 'Add', 'Mul', 'Mul', 'Conv', 'Add'];
/** The last layer, which gives each step a chance for every character. */
const CLASSIFIER = ['MatMul', 'Add', 'Identity', 'Softmax'];

/**
 * The large products run on 8-bit integers. Each step gives two numbers in place of 18,710: the index of its likeliest
 * character, and that one's chance.
 */
export function rewriteRecogniser(published: Uint8Array): Uint8Array {
  const model = fromBinary(ModelProtoSchema, published);
  const { node: nodes, initializer, input, output } = model.graph ?? create(GraphProtoSchema);
  const weights = new Map(initializer.map((tensor) => [tensor.name, tensor]));
  const graph = create(GraphProtoSchema, { name: 'recogniser', input });
  let values = 0;

  function op(operator: string, inputs: Value[], attributes: Attributes = {}, outputs = [`v${values++}`]): Value {
    graph.node.push(nodeOf(operator, inputs, outputs, attributes));
    return outputs[0] ?? '';
  }

  function constant(data: Float32Array | Int8Array | BigInt64Array, shape = [data.length]): Value {
    const name = `v${values++}`;
    weights.set(name, inlineTensor(name, data, shape));
    return name;
  }

  const inputOf = (node?: NodeProto): Value => node?.input[0] ?? '';
  const weightsOf = (node?: NodeProto): Float32Array =>
    new Float32Array(new Uint8Array(weights.get(node?.input[1] ?? '')?.rawData ?? []).buffer);

  /** `rows` has a row for each output. */
  function affine(x: Value, rows: Float32Array, bias: Float32Array): Value {
    const { levels, scales } = quantizeByOutput(rows, bias.length);
    const matrix = constant(levels, [rows.length / bias.length, bias.length]);
    return op('com.microsoft:DynamicQuantizeMatMul', [x, matrix, constant(scales), '', constant(bias)]);
  }

  function feedForward(block: NodeProto[]): void {
    const [[up, upBias], [down, downBias]] = [block, block.slice(-2)];
    const pixels = op('Transpose', [inputOf(up)], { perm: [0, 2, 3, 1] });
    const hidden = op('com.microsoft:Gelu', [affine(pixels, weightsOf(up), weightsOf(upBias))]);
    op('Transpose', [affine(hidden, weightsOf(down), weightsOf(downBias))], { perm: [0, 3, 1, 2] }, downBias?.output);
  }

  function classify([product, sum]: NodeProto[], result: Value): void {
    const bias = weightsOf(sum);
    const logits = affine(inputOf(product), transposed(weightsOf(product), bias.length), bias);
    op('TopK', [op('Softmax', [logits], { axis: -1 }), constant(BigInt64Array.of(1n))], {}, ['chance', 'index']);
    op('Concat', [op('Cast', ['index'], { to: DataType.FLOAT }), 'chance'], { axis: -1 }, [result]);
    graph.output.push(describe(result, DataType.FLOAT, [1, 'any', 2]));
  }

  while (nodes.length > CLASSIFIER.length) {
    if (FEED_FORWARD.every((type, i) => nodes[i]?.opType === type)) feedForward(nodes.splice(0, FEED_FORWARD.length));
    else graph.node.push(...nodes.splice(0, 1));
  }
  classify(nodes, output[0]?.name ?? '');

  const used = new Set(graph.node.flatMap((node) => node.input));
  graph.initializer = [...weights.values()].filter(({ name }) => used.has(name));
  model.opsetImport.push(create(OperatorSetIdProtoSchema, { domain: 'com.microsoft', version: 1n }));
  return toBinary(ModelProtoSchema, { ...model, graph });
}

function transposed(matrix: Float32Array, columns: number): Float32Array {
  const rows = matrix.length / columns;
  return matrix.map((_, i) => matrix[(i % rows) * columns + Math.floor(i / rows)] ?? 0);
}
