import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    rules: {
      // The type checker knows the browser's names.
      'no-undef': 'off',
      eqeqeq: 'error',
      'no-shadow': 'error',
      'prefer-const': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: "Users' text must stay text: build nodes with dom.js.",
        })),
      ],
    },
  },
];
