import { Component, type ReactNode } from 'react';

/** Keeps a view that fails from taking the case down with it. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <p className="callout violated" role="alert">
        This part of the page failed ({this.state.error.message}). The case is untouched.{' '}
        <button type="button" className="link" onClick={() => this.setState({ error: undefined })}>
          Try again
        </button>
      </p>
    );
  }
}
