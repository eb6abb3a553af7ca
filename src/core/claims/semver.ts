// A module of its own, so that these load only for a text that states a dependency's version.
export { default as intersects } from 'semver/ranges/intersects';
export { default as minVersion } from 'semver/ranges/min-version';
export { default as validRange } from 'semver/ranges/valid';
