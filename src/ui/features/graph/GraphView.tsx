import './graph-view.css';
import type { ReactNode } from 'react';
import { useChain } from '../../queries/case';
import { useView } from '../../state/view';
import { ChainView } from './ChainView';
import { Overview } from './Overview';

/** The selected chain or, with none selected, the overview. */
export default function GraphView(): ReactNode {
  const chain = useChain(useView((view) => view.chain));
  if (chain === undefined) return null;
  return chain ? <ChainView chain={chain.detail} graph={chain.graph} /> : <Overview />;
}
