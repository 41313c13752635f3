import type { ComponentType, ReactNode } from 'react';
import { Boundary } from '../widgets/Boundary';
import type { SlotProps } from './feature';
import { FEATURES } from './registry';

/** Whatever the features put in one place. */
export function Slot<Name extends keyof SlotProps>({
  name,
  ...props
}: { name: Name } & SlotProps[Name]): ReactNode {
  return FEATURES.map(({ slots }, index) => {
    const Part = slots?.[name] as ComponentType<object> | undefined;
    return (
      Part && (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list of features never changes.
        <Boundary key={index}>
          <Part {...props} />
        </Boundary>
      )
    );
  });
}
