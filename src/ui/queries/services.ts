import { service } from '../../worker/client';
import type ChainService from '../../worker/services/chains';
import type EvidenceService from '../../worker/services/evidence';
import type InvestigationService from '../../worker/services/investigate';

export const evidenceService = service<EvidenceService>('evidence');
export const chainService = service<ChainService>('chains');
export const investigationService = service<InvestigationService>('investigate');
