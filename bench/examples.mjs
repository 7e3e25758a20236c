// Draws the documents in examples/. Their contents are made up. Usage: node bench/examples.mjs
import { mkdir, writeFile } from 'node:fs/promises';
import sharp from 'sharp';
import { drawReceipt } from './receipts.mjs';
import { typeset } from './typeset.mjs';

const INVOICE = [
  `# Harbour Books Ltd
12 Quay Street, Falmouth

Invoice no: HB-20931
Invoice date: 7 May 2025
Due date: 6 June 2025

Tide tables\t4.25
Chart of the western approaches\t24.00
Pilot guide\t31.50

Carried forward\t59.75`,
  `Brought forward\t59.75
Logbook\t12.00

Subtotal\t71.75
Shipping\t4.95
VAT 20%\t15.34
Total GBP\t92.04`,
];

const LEASE = [
  `# Tenancy agreement
This agreement is between the Landlord and the Tenant of Flat 3, 40 Mill Lane.
The tenancy begins on 1 March 2025 and runs for twelve months, then from month to month.`,
  `# Rent
The rent is 1,150 pounds a month, paid in advance on the first day of each month.
Rent that is more than fourteen days late bears interest at 3% over the base rate.
The Landlord may raise the rent once a year, and has to say so two months before.`,
  `# Deposit
The Tenant pays a deposit of 1,325 pounds, which is held in a protected scheme.
It is returned within ten days of the end of the tenancy, less the cost of any damage.`,
  `# Bills
The Tenant pays for electricity, gas, water and council tax.
The Landlord pays the service charge and insures the building.`,
  `# Repairs
The Landlord keeps the roof, the drains, the wiring and the boiler in good order.
The Tenant reports any fault within three days, and replaces bulbs and batteries.
The Landlord may enter to inspect or repair after telling the Tenant a day ahead.`,
  `# Use of the flat
At most three people may live in the flat. It may not be sublet or used for a business.
The Tenant may keep one cat. Smoking is not allowed anywhere in the building.`,
  `# Ending the tenancy
After the first twelve months, the Tenant may leave by giving six weeks of notice in writing.
The keys are handed back by noon on the last day, and the flat is left clean and empty.`,
  `# Signatures
Both parties have read this agreement, and each keeps a copy.

The Landlord\tThe Tenant`,
];

const save = (name, bytes) => writeFile(new URL(`../examples/${name}`, import.meta.url), bytes);

await mkdir(new URL('../examples/receipts', import.meta.url), { recursive: true });
await save('lease.pdf', typeset(LEASE));
await save('receipts/invoice.pdf', typeset(INVOICE));
await save('receipts/scan.png', (await drawReceipt(1)).png);
const sideways = sharp((await drawReceipt(2)).png).rotate(87, { background: '#654' });
await save('receipts/sideways.jpg', await sideways.jpeg().toBuffer());
