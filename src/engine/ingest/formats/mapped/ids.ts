/** Starts the format id of an analyst's mapping. The mapping's name follows. */
export const MAPPED_PREFIX = 'mapping:';
