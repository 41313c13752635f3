/** What an archiver or a file manager adds to a folder of its own accord. */
export const CLUTTER = /(?:^|\/)(?:__MACOSX\/|\.git\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/;
