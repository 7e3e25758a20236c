// What the screenshots show. The rules of masking were written for `open`; `aside` is only for measuring them.

const rows = (...all) => `<table>${all.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`;
const field = (label, value) => `<div><small>${label}</small><div class="field">${value}</div></div>`;

export const LAYOUTS = {
  open: {
    settings: (v) => ({
      html: `<h2>Profile and billing</h2>${rows(
        ['Name', v.name()],
        ['E-mail', v.email()],
        ['Mobile', v.phone()],
        ['Card', v.card()],
        ['Bank account', v.iban()],
        ['Wi-Fi password', v.password()],
        ['Last order', v.order()],
        ['Renews on', v.date()],
      )}<p>Change your password at least once a year. Your balance is ${v.amount()}.`,
    }),
    keys: (v) => ({
      html: `<h2>Developer keys</h2>${rows(
        ['Name', 'Value', 'Created'],
        ['Deploy', `<code>${v.shortKey()}</code>`, v.date()],
        ['Staging', v.shortKey(), v.date()],
      )}<p>Copy your new key now. It is not shown again.<div class="field" style="width:430px">${v.key()}</div>
      ${field('Signing secret', v.plainKey())}<p>Project ${v.uuid()} runs version ${v.version()}.`,
    }),
    chat: (v) => ({
      html: `<div style="width:400px"><h3>Support</h3><p><b>${v.name()}</b> ${v.time()}<br>
        Hello, order ${v.order()} was charged twice to my card ${v.card()} on ${v.date()}.
        Please send the refund to ${v.iban()} and write to ${v.email()} when it is done.
        <p><b>${v.name()}</b> ${v.time()}<br>Sorry about that. Your parcel is ${v.tracking()}.
        The temporary password is ${v.password()} and you can reach us on ${v.phone()} until six.</div>`,
    }),
    dotenv: (v) => ({
      terminal: `$ cat .env\nNODE_ENV=production\nMODEL_KEY=${v.key()}\nPORT=8080\nDB_PASSWORD=${v.password()}
SESSION_SECRET=${v.plainKey()}\nDEPLOY=${v.shortKey()}\nBUILD_ID=${v.uuid()}\nADMIN=${v.email()}
$ sha256sum release.tgz\n${v.hash(64)}  release.tgz\n$ `,
    }),
    git: (v) => ({
      terminal: `$ git log -1\ncommit ${v.hash()}\nAuthor: ${v.name()} <${v.email()}>\nDate:   ${v.date()} ${v.time()}
\n    Rotate the token and raise the limit\n\n$ cat signing.pem\n-----BEGIN PRIVATE KEY-----\n${v.privateKey()}
-----END PRIVATE KEY-----\n$ curl -H "Authorization: Bearer ${v.key()}" ${v.address()}\nok\n$ `,
    }),
  },
  aside: {
    checkout: (v) => ({
      html: `<h2>Checkout</h2><div style="display:grid;grid-template-columns:1fr 1fr;gap:10px 24px">
        ${field('Full name', v.name())}${field('Email address', v.email())}
        ${field('Card number', v.card())}${field('Telephone', v.phone())}
        ${field('Or pay by direct debit', v.iban())}${field('Choose a password', v.password())}
        ${field('Order reference', v.order())}${field('Delivery date', v.date())}</div>
        <p>You will pay ${v.amount()} today. Forgot your password? Reset it here.`,
    }),
    mail: (v) => ({
      html: `<div style="display:flex;gap:36px;font-family:serif"><div>Inbox<br>Drafts<br>Sent<br>Archive<br>Spam</div>
        <div style="width:520px"><h3>Access for the new shop</h3>From: ${v.name()} &lt;${v.email()}&gt;<br>
        Sent: ${v.date()} ${v.time()}<p>Invoice ${v.order()} for ${v.amount()} is due. Kindly transfer it to our account
        ${v.iban()} this week. For the integration, use ${v.key()} and deploy commit ${v.hash(12)}.
        <p>Login: ${v.email()}<br>Password: ${v.password()}<p>Regards, ${v.name()}, ${v.phone()}</div></div>`,
    }),
    customers: (v) => ({
      html: `<div style="font-size:13px"><h2>Customers</h2>${rows(
        ['Contact', 'Phone', 'Payment', 'Order'],
        ...[1, 2, 3].map(() => [v.email(), v.phone(), v.card(), v.order()]),
      )}<pre>{\n  "request": "${v.uuid()}",\n  "apiKey": "${v.plainKey()}",\n  "etag": "${v.hash(32)}",
  "upstream": "${v.shortKey()}",\n  "shipped": "${v.tracking()}"\n}</pre></div>`,
    }),
    logs: (v) => ({
      terminal: `$ tail server.log\n${v.time()} INFO listening on ${v.address()}:8443 version ${v.version()}
${v.time()} INFO connecting to postgres://shop:${v.password().replace(/[#%*!]/, 'x')}@db.internal/orders
${v.time()} WARN payment declined for ${v.email()} with ${v.card()} order ${v.order()}
${v.time()} DEBUG retrying upstream request with credentials ${v.key()} attempt 2
${v.time()} INFO sent a text message to ${v.phone()} trace ${v.hash(32)}
${v.time()} INFO payout of ${v.amount()} to ${v.iban()} queued\n$ `,
    }),
    cluster: (v) => ({
      terminal: `$ export CI_JOB=${v.shortKey()}\n$ cat values.yaml\nimage: shop@sha256:${v.hash(64)}\nreplicas: 3
smtp:\n  user: ${v.email()}\n  password: "${v.password()}"\n  access_token: ${v.plainKey()}\ntls: |
-----BEGIN EC PRIVATE KEY-----\n${v.privateKey()}\n-----END EC PRIVATE KEY-----
$ deploy --password ${v.password()} --release ${v.uuid()}\n$ `,
    }),
  },
};
