import { look, prepareImage } from 'mur';

const file = process.argv[2] ?? 'examples/dashboard.png';

// For a program that calls a model itself: bytes that any server takes.
const { images, receipt } = await prepareImage(file, { maxEdge: 512 });
if (receipt.status === 'withheld') throw new Error(receipt.detail);
console.log(images[0].mimeType, images[0].width, images[0].height, receipt.changes);

// Or let mur ask the default model.
const result = await look('Which warning lights are on?', [file]);
console.log(result.error ? result.error.message : result.answer);
