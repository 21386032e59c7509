/** The opening books of the package, by name. build.sh writes books.js. */
export const BOOKS: Record<string, URL>;
