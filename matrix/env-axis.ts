/** An axis whose name starts so sets the variable that the rest names. */
export const ENV_AXIS = 'env.';
