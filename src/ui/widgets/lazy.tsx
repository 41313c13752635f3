import { type ComponentType, type ReactNode, useEffect, useState } from 'react';

/**
 * A component whose code is fetched when it is first shown, and which shows nothing until then. React's own `lazy`
 * suspends, and React then holds back what has arrived for 300 ms.
 */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  // biome-ignore lint/correctness/noComponentHookFactories: it is called at the top of a module, like React's own.
  return function Lazy(props: Props): ReactNode {
    const [outcome, setOutcome] = useState<{ error?: unknown }>();
    const isWaiting = !Loaded;
    useEffect(() => {
      if (!isWaiting) return;
      load().then(
        (module) => {
          Loaded = module.default;
          setOutcome({});
        },
        (error) => setOutcome({ error }),
      );
    }, [isWaiting]);
    if (outcome?.error) throw outcome.error;
    return Loaded && <Loaded {...props} />;
  };
}
