import { render } from 'preact';
import { App } from './app.tsx';
import { start } from './state/start.ts';

start();
render(<App />, document.body);
