import './grid.css';
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';

const ROW_PX = 26;
/** Browsers cap an element's height, so past this a pixel of scrolling stands for more of the table. */
const TALLEST_PX = 15_000_000;

export interface GridColumn {
  readonly title: string;
  readonly hint?: string;
  readonly width: number;
  /** Takes the room that is left, and at least its width. */
  readonly grows?: boolean;
  readonly isNumber?: boolean;
}

interface Props {
  readonly label: string;
  readonly className?: string;
  readonly columns: readonly GridColumn[];
  readonly count: number;
  /** Nothing while the row has not arrived. */
  readonly cells: (index: number) => readonly ReactNode[] | undefined;
  readonly isSelected?: (index: number) => boolean;
  /** A click, or Enter. */
  readonly onOpen?: (index: number) => void;
  /** Tells the first row in view. */
  readonly onScroll?: (first: number) => void;
}

/** A table of any length. It stands still while its scroll bar chooses the rows that it shows. */
export function Grid({
  label,
  className = '',
  columns,
  count,
  cells,
  isSelected,
  onOpen,
  onScroll,
}: Props): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  const [top, setTop] = useState(0);
  const [active, setActive] = useState(-1);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setHeight(contentRect.height));
    const element = scroller.current as HTMLElement;
    // The observer's first word comes a frame later.
    setHeight(element.clientHeight);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const fitting = Math.max(1, Math.floor(height / ROW_PX) - 1);
  const hidden = Math.max(0, count - fitting);
  const stepPx = Math.min(ROW_PX, TALLEST_PX / hidden);
  const first = Math.min(hidden, Math.round(top / stepPx));
  const shown = Array.from({ length: Math.min(fitting + 1, count - first) }, (_, index) => first + index);
  useEffect(() => onScroll?.(first), [first, onScroll]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: fitting,
      PageUp: -fitting,
      Home: -count,
      End: count,
    };
    const step = (steps as Record<string, number>)[event.key];
    if (event.key === 'Enter' && shown.includes(active)) onOpen?.(active);
    if (!step) return;
    event.preventDefault();
    const next = Math.max(0, Math.min(count - 1, (shown.includes(active) ? active : first - 1) + step));
    setActive(next);
    scroller.current?.scrollTo({ top: Math.min(next, Math.max(first, next - fitting + 1)) * stepPx });
  };
  const click = (index: number): void => {
    setActive(index);
    // Dragging over a value to copy it is not a click on its row.
    if (getSelection()?.isCollapsed !== false) onOpen?.(index);
  };
  const width = columns.reduce((sum, column) => sum + column.width, 0);

  return (
    <div ref={scroller} className="scroll" onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}>
      <div style={{ height: height + hidden * stepPx, minWidth: width }}>
        <div className="grid-window" style={{ height }}>
          <table
            className={`grid ${className} ${onOpen ? 'opens' : ''}`}
            // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: its rows are chosen by key and click.
            role="grid"
            aria-label={label}
            aria-rowcount={count + 1}
            aria-activedescendant={shown.includes(active) ? `${id}-${active}` : undefined}
            tabIndex={0}
            style={columns.some(({ grows }) => grows) ? undefined : { width }}
            onKeyDown={onKeyDown}
          >
            <thead>
              <tr aria-rowindex={1}>
                {columns.map(({ title, hint, width, grows, isNumber }) => (
                  <th
                    key={title}
                    title={hint}
                    className={isNumber ? 'number' : ''}
                    style={grows ? undefined : { width }}
                  >
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((index) => {
                const values = cells(index);
                return (
                  <tr
                    key={index}
                    id={`${id}-${index}`}
                    className={index === active ? 'active' : ''}
                    aria-rowindex={index + 2}
                    aria-selected={isSelected?.(index)}
                    onClick={() => click(index)}
                  >
                    {columns.map(({ title, isNumber }, column) => (
                      <td key={title} className={isNumber ? 'number' : ''}>
                        {values?.[column]}
                      </td>
                    ))}
                  </tr>
                );
              })}
            </tbody>
          </table>
        </div>
      </div>
    </div>
  );
}
