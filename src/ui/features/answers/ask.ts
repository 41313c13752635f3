import type { ChainFilter } from '../../../engine/views/filter';
import { service } from '../../../worker/client';
import type AnswerService from '../../../worker/services/answers';
import { chainService } from '../../queries/services';
import { setView, useView } from '../../state/view';

export const answerService = service<AnswerService>('answers');

/** Narrows the list to the chains behind an answer, and opens the first. */
export async function showChains(filter: ChainFilter): Promise<void> {
  const { rows } = await chainService.page(useView.getState().profile, filter, 0, 1);
  setView({ filter, chain: rows[0]?.id, tab: 'graph' });
}
