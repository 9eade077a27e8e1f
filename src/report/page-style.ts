export const PAGE_STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2328; background: white; max-width: 1160px; margin: 0 auto; padding: 24px 28px 64px; }
h1 { font-size: 28px; margin: 0; }
h2 { font-size: 21px; margin: 40px 0 8px; padding-bottom: 4px; border-bottom: 1px solid #d8dee4; }
h3 { font-size: 15px; margin: 20px 0 4px; }
p, .findings li { max-width: 100ch; overflow-wrap: anywhere; }
p { margin: 6px 0 12px; }
nav { display: flex; flex-wrap: wrap; gap: 0 16px; }
nav a { color: #0062a0; }
.note, figcaption, small { color: #59636e; font-size: 13px; }
.findings { background: #f3f7fa; border-radius: 8px; margin: 16px 0; padding: 12px 16px 12px 34px; }
.warning, .failure { border-left: 4px solid #d4a72c; background: #fff8e1; padding: 6px 12px; white-space: pre-wrap; }
.failure { border-color: #cf222e; background: #ffefee; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; margin: 8px 0; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 14px; border-bottom: 1px solid #e8ebee; vertical-align: top; }
th { border-bottom-color: #8c959f; vertical-align: bottom; }
@media (max-width: 1100px) { th, td { padding: 4px 8px; } }
th:first-child, td:first-child { padding-left: 0; white-space: nowrap; }
.unbroken { white-space: nowrap; }
.mean { display: inline-block; width: 7ch; text-align: left; }
.text { text-align: left; }
.figure { text-align: right; }
td.figure { white-space: nowrap; }
.beside { display: flex; flex-wrap: wrap; gap: 0 48px; align-items: flex-end; }
figure { margin: 12px 0; max-width: 100%; }
figcaption { min-width: 100%; width: 0; }
.beside figcaption { min-height: 4.5em; }
.plots { display: flex; flex-wrap: wrap; gap: 12px 16px; }
svg { display: block; flex: none; }
summary { cursor: pointer; color: #0062a0; margin: 6px 0; }
pre, code, .tree { font: 12.5px/1.5 ui-monospace, monospace; }
code { overflow-wrap: anywhere; }
pre { background: #f6f8fa; border-radius: 6px; padding: 10px 14px; overflow-x: auto; tab-size: 4; }
.source { white-space: pre-wrap; overflow-wrap: anywhere; }
mark { background: #ffe08a; border-radius: 2px; font-weight: 600; }
.excerpt { white-space: pre-wrap; display: block; }
td + td > .excerpt { min-width: 24ch; }
.drawings { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 360px), 1fr)); grid-auto-flow: dense; gap: 14px; align-items: start; }
@media (min-width: 820px) { .deep { grid-column: span 2; } }
.drawing { border: 1px solid #d8dee4; border-radius: 8px; padding: 8px 12px; overflow-x: auto; }
.drawing h3 { margin: 0 0 4px; }
.tree, .tree ul { list-style: none; margin: 0; padding: 0; }
.tree ul { margin-left: 4px; }
.tree li { min-width: 16ch; }
.tree ul li { position: relative; padding-left: 11px; border-left: 1px solid #b6bec7; }
.tree ul li:last-child { border-color: transparent; }
.tree ul li::before { content: ""; position: absolute; left: -1px; width: 8px; height: 0.75em; border: solid #b6bec7; border-width: 0 0 1px 1px; }
.tree b { background: #dcedf8; color: #004a75; border-radius: 3px; padding: 0 4px; font-weight: 600; unicode-bidi: isolate; }
`;
