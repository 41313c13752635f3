import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface Props extends ComponentProps<'button'> {
  readonly icon?: LucideIcon;
  readonly variant?: 'plain' | 'primary' | 'quiet';
  /** Names a button that shows only its icon. */
  readonly label?: string;
}

export function Button({
  icon: Icon,
  variant = 'plain',
  label,
  children,
  className = '',
  ...rest
}: Props): ReactNode {
  const classes = `button ${variant} ${children ? '' : 'icon-only'} ${className}`;
  return (
    <button type="button" className={classes} aria-label={label} title={label} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}
