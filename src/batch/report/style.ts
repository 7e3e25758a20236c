export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --line: #dcdcd6; --ink: #1d1d1b; --muted: #64645e;
  --good: #17703a; --bad: #b3261e; --bad-ground: #fdecea }
@media (prefers-color-scheme: dark) {
  :root { --page: #191a1c; --line: #3a3c41; --ink: #ececea; --muted: #a2a4a8;
    --good: #6fd08c; --bad: #ff9a92; --bad-ground: #3b1d1b }
}
* { box-sizing: border-box; margin: 0; min-width: 0 }
body { max-width: 76rem; margin: auto; padding: 1.5rem; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
header p, .label, .status, .empty, figcaption { color: var(--muted) }
h2 { font-size: 1.05rem }
section { display: grid; grid-template-columns: 1fr 20rem; gap: .5rem 1.5rem; align-items: start; margin-top: 1.5rem;
  padding-top: 1rem; border-top: 1px solid var(--line); content-visibility: auto; contain-intrinsic-size: auto 30rem }
h2, .problem { grid-column: 1 / -1 }
.problem { padding: .5rem .75rem; border-radius: 6px; background: var(--bad-ground) }

.value { display: grid; grid-template-columns: 2fr 3fr; gap: .25rem 1rem; align-items: center; margin: 2px 2px 4px;
  padding: .5rem .75rem; border-radius: 6px; scroll-margin: 30vh }
.value:target { outline: 2px solid var(--ink) }
.value.marked { background: var(--bad-ground) }
.said { font-size: 1.15rem; font-weight: 600; white-space: pre-wrap }
.empty { font-weight: 400; font-style: italic }
.label, .status, figcaption { font-size: .85rem }
.found .status { color: var(--good) }
.marked .status { color: var(--bad) }

/* Boxes lie on paper, which is light in either theme. */
.found { --box: #17803d }
.marked { --box: #d92d20 }
figure { margin-bottom: .75rem }
.frame { position: relative; display: block; width: fit-content; border: 1px solid var(--line) }
.frame img { display: block; max-width: 100%; height: auto }
.frame i, .frame a { position: absolute; outline: 2px solid var(--box); outline-offset: 1px }
.frame a b { position: absolute; top: -3px; right: calc(100% + 3px); padding: 0 3px; background: var(--box); color: #fff;
  font-size: 10px; line-height: 13px; white-space: nowrap }

@media (max-width: 56rem) { section { grid-template-columns: 1fr } }
@media (max-width: 36rem) { body { padding: .75rem } .value { grid-template-columns: 1fr } }
@media print { section { content-visibility: visible } .value { break-inside: avoid } }
`;
