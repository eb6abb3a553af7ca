import { createServer } from 'node:http';
import { cartTotal, PRICES } from './cart.js';

const PORT = 8080;

createServer((request, response) => {
  const cart = new URL(request.url, 'http://localhost').searchParams.getAll('add');
  response.end(JSON.stringify({ prices: PRICES, total: cartTotal(cart) }));
}).listen(PORT, '127.0.0.1');
