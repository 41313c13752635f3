import { service } from '../../worker/client';
import type ChainService from '../../worker/services/chains';
import type EvidenceService from '../../worker/services/evidence';

export const evidenceService = service<EvidenceService>('evidence');
export const chainService = service<ChainService>('chains');
