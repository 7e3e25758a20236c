/** The sum of the points of those facts that hold. */
export function pointsFor<Fact extends string>(facts: Record<Fact, boolean>, points: Record<Fact, number>): number {
  return (Object.keys(points) as Fact[]).reduce((sum, fact) => sum + (facts[fact] ? points[fact] : 0), 0);
}
