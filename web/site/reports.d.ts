// What the page takes from the scripts of the reports, in src/report/html/templates.

export interface Layouts {
  points: [number, number][];
  columns: number;
}

export function part<T = HTMLElement>(id: string): T;
export function data<T>(name: string): T;
export function grouped(number: number): string;
export function counted(number: number, plural: string): string;
export function add<T = HTMLElement>(parent: Element, name: string, text?: string, attributes?: Record<string, string | number | boolean>): T;
export function download(name: string, text: string, type: string): void;
export function cornerAt(layouts: Layouts, count: number, vertex: number, piece: number): number;
export function startGraph(layouts: Layouts, board: number[], metric: string): (vertex: number | undefined) => void;
