/** The report is a document on paper, so it has one light theme and uses the reader's own fonts. */
export const STYLE = `
:root{color-scheme:light;--ink:#1a202b;--muted:#566072;--rule:#d5dae2}
.violated{--tone:#b81d2c;--soft:#fdecec}.unverifiable{--tone:#855600;--soft:#fcf3dd}
.verified{--tone:#17703f;--soft:#e4f5ea}.lead{--tone:#6d3bbd;--soft:#f2ecfc}
.fault{--tone:#0c6876;--soft:#e2f4f7}.muted{--tone:#566072;--soft:#f0f2f5}
*{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}
body{max-width:880px;margin:0 auto;padding:24px;background:#fff;color:var(--ink);font:14px/1.45 system-ui,sans-serif;overflow-wrap:anywhere}
h1{margin:0;font-size:1.8em;line-height:1.2}
h2{margin:1.5em 0 .6em;padding-bottom:.2em;border-bottom:2px solid var(--ink);font-size:1.3em}
h3{margin:1.1em 0 .4em;font-size:1.08em}
h1,h2,h3{break-after:avoid}
p,ul,figure,table,blockquote{margin:.55em 0}
ul{padding-left:1.3em}li{margin:.25em 0}
small{color:var(--muted);font-size:inherit}
code,pre{font:.9em/1.45 ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;font-variant-ligatures:none;white-space:pre-wrap}
code{unicode-bidi:isolate}
pre{margin:.2em 0;padding:.5em .7em;border:1px solid var(--rule);border-radius:4px;background:#f7f8fa}
mark{background:#f9c4c6;color:inherit;font-weight:700;text-decoration:underline}
.odd{margin:0 1px;padding:0 2px;border:1px solid;border-radius:3px;font-size:.8em}
.tag{padding:0 .45em;border-radius:4px;background:var(--soft);color:var(--tone);font-size:.92em;font-weight:600;white-space:nowrap}
.callout{padding:.45em .8em;border-left:4px solid var(--tone);background:var(--soft)}
.writing{white-space:pre-wrap}
blockquote{padding:0 .8em;border-left:4px solid var(--rule)}blockquote p{margin:.15em 0}
table{width:100%;border-collapse:collapse;font-size:.9em}
th,td{padding:.25em .5em;border-bottom:1px solid var(--rule);text-align:left;vertical-align:top}
th{background:#f0f2f5;overflow-wrap:normal}th code{font-weight:400;overflow-wrap:anywhere}
td.violated{background:var(--soft)}td.violated .tag{padding:0}
tr,svg{break-inside:avoid}
.matrix{table-layout:fixed}.matrix tr>:first-child{width:14%;color:var(--muted)}
.matrix th.muted{width:13%}
.index td:is(:first-child,:last-child),.actions td:is(:first-child,:nth-child(3),:nth-child(5):not(:last-child)),.rules td:first-child code{white-space:nowrap}
.actions td:last-child{width:20%}
.index{table-layout:fixed}.index th:first-child{width:9%}.index th:nth-child(2){width:35%}.index th:last-child{width:17%}
:is(.files,.coverage,.rules) tr>:nth-child(n+3),.files tr>:nth-child(2){text-align:right;overflow-wrap:normal}
figcaption{color:var(--muted);font-size:.85em}
article+article{margin-top:1.4em;border-top:1px solid var(--rule)}
svg{display:block;width:100%;font-size:11px}
text{fill:var(--ink);text-anchor:middle}
.name{font-weight:600}.detail,.first,.last{fill:var(--muted);font-size:10px}.first{text-anchor:start}.last{text-anchor:end}
.differs{fill:#b81d2c;font-size:9px;font-weight:700}
.node{fill:#f7f8fa;stroke:#8a94a5}.node.ghost{fill:#fff;stroke:#855600;stroke-dasharray:4 3}
.node.violated{fill:var(--soft);stroke:var(--tone);stroke-width:2}
.edge{fill:none;stroke:var(--tone,#566072);stroke-width:1.5}.tip{fill:var(--tone,#566072)}
.dashed{stroke-dasharray:6 3}.dotted{stroke-dasharray:1.5 3}.none{stroke:#aab2bf;stroke-width:1;stroke-dasharray:1 5}
.axis{stroke:var(--rule)}.bars{fill:#9fb2d4}.picked{fill:#fff;stroke:#6d3bbd;stroke-width:2}
@media screen{article:nth-of-type(n+20){content-visibility:auto;contain-intrinsic-size:auto 640px}}
@media screen and (max-width:720px){body{padding:16px;font-size:12.5px}}
@page{margin:16mm 14mm;@bottom-right{content:counter(page) " / " counter(pages);color:#566072;font:8pt system-ui,sans-serif}}
@media print{body{max-width:none;padding:0;font-size:9pt}article,table.matrix{break-inside:avoid}article>:nth-child(-n+3){break-after:avoid}}
`;
