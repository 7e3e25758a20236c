// A request goes on when the page that made it is reloaded. The new page asks here what became of it.
import { Hono } from 'hono';
import { LRUCache } from 'lru-cache';

const REMEMBERED = 1000;

/** Notes the outcome of each request that names a `delivery`, so it is mounted before the routes of those. */
export function deliveryRoutes(): Hono {
  const outcomes = new LRUCache<string, Promise<boolean>>({ max: REMEMBERED });
  return new Hono()
    .get('/deliveries/:id', async (c) => c.json((await outcomes.get(c.req.param('id'))) ?? false))
    .use(async (c, next) => {
      const [id, handled] = [c.req.query('delivery'), next()];
      if (id)
        outcomes.set(
          id,
          handled.then(
            () => c.res.ok,
            () => false,
          ),
        );
      await handled;
    });
}
