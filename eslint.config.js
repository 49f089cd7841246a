import js from '@eslint/js';

export default [
  { ignores: ['**/target/'] },
  js.configs.recommended,
  {
    rules: {
      // `tsc` does this, and knows the globals of the browser and of Node.js.
      'no-undef': 'off',
      eqeqeq: 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]',
          message: 'Names come from the input, and must stay text.',
        },
      ],
    },
  },
];
