import type { ReactNode } from 'react';
import { BASES } from '../../../../engine/model/bases';
import { STAGES, type Stage } from '../../../../engine/model/words';
import { PROFILE_INFO } from '../../../../engine/profiles/info';
import type { Panel, PanelNode } from '../../../../lab/panels';
import type { Scene } from '../../../../lab/scenes';
import { type Caption, captionOf, effectKind } from './captions';
import { type Box, boxOf, edgePath, focusBox, HEIGHT, top, WIDTH } from './layout';

const MONO_WIDTH = 0.6;

function Frame({ box: { width, height }, shift = 0 }: { box: Box; shift?: number }): ReactNode {
  return <rect x={shift - width / 2} y={-shift - height / 2} width={width} height={height} rx={6} />;
}

function Ghost({ box, stage }: { box: Box; stage?: Stage }): ReactNode {
  return (
    <g className="lab-node is-ghost" transform={`translate(${box.x} ${box.y})`}>
      <Frame box={box} />
      <text y={4}>{stage && box.width > 100 ? `no ${stage} receipt` : '?'}</text>
    </g>
  );
}

function Node({
  node,
  box,
  caption,
  look,
}: {
  node: PanelNode;
  box: Box;
  caption: Caption;
  look: string;
}): ReactNode {
  const { stage, action, deliveries } = node;
  const isWide = box.width > 100;
  const value = isWide ? caption.value : caption.brief;
  const fontSize = Math.min(action === 0 ? 13.5 : 11.5, (box.width - 8) / (value.length * MONO_WIDTH));
  const name = isWide ? `${stage} · ${caption.name}` : stage === 'effect' ? effectKind(node) : stage;
  return (
    <g className={`lab-node ${look}`} transform={`translate(${box.x} ${box.y})`}>
      <title>{`${stage}, ${caption.name}: ${caption.value}${deliveries > 1 ? ' (delivered twice)' : ''}`}</title>
      {deliveries > 1 && (
        <g className="lab-repeat">
          <Frame box={box} shift={3} />
        </g>
      )}
      <Frame box={box} />
      {action === 0 && <text y={-5}>{name}</text>}
      <text className="lab-value" y={action === 0 ? 11.5 : 4} fontSize={fontSize}>
        {value}
      </text>
    </g>
  );
}

function Mark({
  stage,
  box = focusBox(stage),
  sign,
  tone,
}: {
  stage: Stage;
  box?: Box;
  sign: string;
  tone: string;
}): ReactNode {
  const width = Math.max(18, 10 + sign.length * 6);
  const place =
    stage === 'prompt' ? `${box.x + box.width / 2 - 4} ${top(box) + 4}` : `${box.x} ${top(box) - 11}`;
  return (
    <g className={`lab-mark ${tone}`} transform={`translate(${place})`}>
      <rect x={-width / 2} y={-8} width={width} height={16} rx={8} />
      <text y={4}>{sign}</text>
    </g>
  );
}

/** One profile's links among the scene's events: stages down, and the action in focus between its neighbours. */
export function Diagram({
  scene,
  panel,
  isVeiled,
}: {
  scene: Scene;
  panel: Panel;
  isVeiled: boolean;
}): ReactNode {
  const { nodes, field } = scene;
  const { profile, edges, chain, missing } = panel;
  const finding = isVeiled ? undefined : panel.finding;
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const place = (id: string): Box => boxOf(byId.get(id) as PanelNode, nodes);
  const own = nodes.filter(({ action }) => action === 0);
  const isAccused = (id: string): boolean => finding?.nodes.includes(id) === true;
  const culprits = nodes.filter(({ id, stage }) => isAccused(id) && stage === finding?.stage);
  const crossing = edges.filter(
    ({ from, to }) => from && byId.get(from)?.action !== byId.get(to)?.action,
  ).length;
  const breaks = STAGES.slice(1).filter((stage, before) => {
    const here = own.filter((node) => node.stage === stage && node.deliveries > 0);
    const hasCause = own.some((node) => STAGES.indexOf(node.stage) <= before && node.deliveries > 0);
    return hasCause && here.length > 0 && !edges.some(({ to }) => here.some(({ id }) => id === to));
  });
  const label = [
    `${PROFILE_INFO[profile].label} makes ${edges.length} links`,
    `${crossing} of them between different actions`,
    ...breaks.map((stage) => `no link to the ${stage}`),
  ].join(', ');

  return (
    <svg className="lab-diagram" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={label}>
      {edges.map(({ from, to, basis }) => {
        const box = place(to);
        const isWrong = culprits.some(({ id }) => id === to);
        const look = isWrong ? 'is-accused' : from && chain.includes(from) ? 'is-chain' : '';
        const path = from
          ? edgePath(place(from), box)
          : `M${box.x + 12} ${top(box) - 14}L${box.x} ${top(box)}`;
        return (
          <path key={to} className={`lab-edge ${BASES[basis].line} ${look}`} d={path}>
            <title>{`Joined by ${BASES[basis].by}${from ? '' : ' to an event outside the picture'}`}</title>
          </path>
        );
      })}
      {nodes.map((node) => {
        const box = boxOf(node, nodes);
        if (node.deliveries === 0) return <Ghost key={node.id} box={box} stage={node.stage} />;
        const look = isAccused(node.id) ? 'is-accused' : chain.includes(node.id) ? 'is-chain' : '';
        return (
          <Node key={node.id} node={node} box={box} caption={captionOf(node, profile, field)} look={look} />
        );
      })}
      {missing
        .filter((stage) => !own.some((node) => node.stage === stage))
        .map((stage) => (
          <Ghost key={stage} box={focusBox(stage)} stage={stage} />
        ))}
      {breaks.map((stage) => (
        <Mark key={stage} stage={stage} sign="no link" tone="unverifiable" />
      ))}
      {finding && (
        <Mark
          stage={finding.stage}
          box={culprits.length === 1 ? boxOf(culprits[0], nodes) : undefined}
          sign={finding.rule === 'effect-once' ? 'repeated' : finding.stage === 'prompt' ? '!' : '≠'}
          tone="violated"
        />
      )}
    </svg>
  );
}
